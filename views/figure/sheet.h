/* A figure in SVG: a title and a headline, the drawing, and a legend. It uses attributes and no style sheet,
 * as programs for slides read those best. The colours are those of views/page/style.css. */
#ifndef VIEWS_FIGURE_SHEET_H
#define VIEWS_FIGURE_SHEET_H

#include <jansson.h>
#include <stdio.h>

#include "views/figure/font.h"
#include "views/figure/placer.h"

#define PAPER "#ffffff"
#define PANEL "#f5f7fa"
#define INK "#1e293b"
#define FAINT "#64748b"
#define LINK_COLOUR "#b6bec9"
#define TREE_COLOUR "#2563eb"
#define ACTIVE_FILL "#dbeafe"
#define CHOSEN_FILL "#fde68a"
#define GOLD "#b45309"
#define WRONG "#dc2626"
#define WRONG_FILL "#fee2e2"

/* The tint of a side of a partition. */
const char *side_colour(int32_t side);

struct pen {
    const char *colour;
    double width;
    const char *dashes; /* or NULL */
};

/* An entry of the legend. */
struct key {
    enum { KEY_WORDS, KEY_LINE, KEY_ARROW, KEY_CROSS, KEY_RING, KEY_DISC } shape;
    struct pen pen;
    const char *fill;
    const char *text;
    bool begins_row;
};

/* Each shape has a `kind`, which becomes its class, and may have a `tip` that a viewer shows on hover. */
struct sheet {
    FILE *file; /* of the drawing, which waits in memory until its size is known */
    char *drawing;
    size_t size;
    VECTOR(struct key) keys;
    struct arena arena;
};

void sheet_init(struct sheet *sheet);
/* Writes the figure and frees the sheet. `end` is the last line of the run's trace, or NULL for no headline.
 */
void sheet_finish(struct sheet *sheet, struct box drawing, const char *title, const json_t *end, FILE *file);
void sheet_add_key(struct sheet *sheet, struct key key, const char *format, ...) PRINTF(3);

void sheet_curve(struct sheet *sheet, const char *kind, struct curve curve, struct pen pen, const char *tip);
void sheet_line(struct sheet *sheet, const char *kind, struct point from, struct point to, struct pen pen);
void sheet_disc(struct sheet *sheet, const char *kind, struct point centre, double radius, struct pen pen,
                const char *fill, const char *tip);
void sheet_cross(struct sheet *sheet, const char *kind, struct point centre, double radius, struct pen pen);
void sheet_box(struct sheet *sheet, const char *kind, struct box box, const char *fill);
/* One line, with its "start", "middle" or "end" at the point, and as much of it above as below. */
void sheet_write_text(struct sheet *sheet, const char *kind, struct point at, const char *anchor,
                      struct font font, const char *text);
/* The same, round its centre. */
void sheet_text(struct sheet *sheet, const char *kind, struct point centre, struct font font,
                const char *text);
/* Lines, up to NULL, in the spot that was found for them, if any. */
void sheet_label(struct sheet *sheet, const char *kind, struct spot spot, struct font font,
                 const char *const *lines);
struct point label_extent(struct font font, const char *const *lines);

struct arrowhead {
    struct point tip, left, right;
};

struct arrowhead arrowhead_at(struct point tip, struct point from, double length);
struct box arrowhead_box(struct arrowhead head);
void sheet_arrowhead(struct sheet *sheet, struct arrowhead head, const char *colour);

#endif
