/* How something spread through the network, round by round. */
#ifndef ALGORITHMS_COMMON_PROGRESS_H
#define ALGORITHMS_COMMON_PROGRESS_H

#include <asynet/asynet.h>

struct progress {
    int last;              /* the last round in which it reached a node */
    const int64_t *counts; /* of the nodes reached after 0 .. last rounds; lasts until the check returns */
};

/* `round_of` gives the round in which it reached a node, or ASYNET_NONE. */
struct progress progress_count(struct asynet_run *run,
                               int64_t (*round_of)(struct asynet_run *run, asynet_id id));

/* Adds a bar chart to the report, headed "nodes that ...". */
void progress_draw(struct asynet_run *run, struct progress progress, const char *that);

/* The row after this one, in a table of the rows 0 .. last that skips some to fit a screen. */
int progress_next_row(int row, int last);

#endif
