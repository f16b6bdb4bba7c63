/* What a picture tells of the links' delays: by a label, by the kind of line, or once for all. In a picture
 * with weights it tells nothing of them, and a label is the weight. */
#ifndef VIEWS_PICTURES_DELAYS_H
#define VIEWS_PICTURES_DELAYS_H

#include "views/pictures/picture.h"

/* The thirds of the range of the delays. */
enum pace { PACE_QUICK, PACE_MIDDLING, PACE_SLOW, PACES };

struct delays {
    const struct picture *picture;
    int64_t least_us, most_us;
    int64_t usual_us;   /* that of most links, both ways, if there are many; or -1 */
    size_t usual_links; /* how many have it */
};

struct delays delays_of(const struct picture *picture);

/* They differ by enough to be told apart by their lines. */
bool delays_vary(const struct delays *delays);
/* Of a link's slower direction. */
int64_t delays_of_link(const struct delays *delays, struct link link);
enum pace delays_pace(const struct delays *delays, struct link link);

/* Lines, up to NULL: "10 ms", or where the directions differ, "0→5: 200 ms" and "5→0: 10 ms". */
struct delay_label {
    const char *lines[3];
};

struct delay_label delays_label(const struct delays *delays, struct link link, struct arena *arena);
bool delays_is_usual(const struct delays *delays, struct link link);

#endif
