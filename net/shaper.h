/* The link model in user space: decides each datagram's fate as netem would, and holds datagrams until they
 * are due. It has no clock, so the simulator shares it. */
#ifndef NET_SHAPER_H
#define NET_SHAPER_H

#include "base/numbers.h"
#include "topology/link.h"

struct datagram {
    int64_t sent_us, due_us;
    uint64_t order; /* among those due at once */
    int32_t arc;
    uint32_t number; /* on its arc */
    uint32_t epoch;
    uint32_t size;
    uint8_t bytes[];
};

/* Datagrams in the order in which they are due. It starts as zeros, and owns them. */
struct delay_line {
    VECTOR(struct datagram *) heap;
    uint64_t added;
};

void delay_line_add(struct delay_line *line, struct datagram *datagram);
int64_t delay_line_next(const struct delay_line *line); /* NEVER if it is empty */
struct datagram *delay_line_take(struct delay_line *line);
void delay_line_free(struct delay_line *line);

/* One direction of one link. */
struct shaper {
    struct random random;
    int64_t busy_until_ns;   /* under a rate */
    bool sees_frames;        /* which include their headers */
    struct delay_line *held; /* once under a limit: the labels of the datagrams that have yet to arrive */
};

/* Makes the copies of a datagram that will arrive: none, one or two, for the caller to free. `label` gives
 * the time of sending, the size, and whatever else the copies should carry; its `due_us` is added to their
 * delay. */
int shaper_pass(struct shaper *shaper, const struct link_model *model, const struct datagram *label,
                const void *bytes, struct datagram *copies[2]);
void shaper_free(struct shaper *shaper);

#endif
