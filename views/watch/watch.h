/* The live view. It reads the trace as that grows, and plays it at its own speed, so slowing it down does not
 * disturb the run.
 *
 * On a terminal it redraws a frame in place, and changes no mode: whatever ends the program, there is nothing
 * to restore. Elsewhere it prints a line for each event. */
#ifndef VIEWS_WATCH_WATCH_H
#define VIEWS_WATCH_WATCH_H

#include "views/pictures/layout.h"
#include "views/pictures/scene.h"

enum { WATCH_LOG_LINES = 4 };

struct flight {
    int64_t id, sent_us;
    int32_t from, to; /* `from` is -1 once it has landed */
};

struct watch {
    struct trace trace; /* the caller opens it */
    FILE *file;
    double speed;
    bool on_terminal, paced;
    int64_t began_us, drawn_us; /* by the wall clock */
    int lines_drawn;

    struct scene scene;
    struct layout_plan plan; /* without points if the graph is too large to draw */
    int64_t now_us, sent, delivered, lost, retransmissions;
    VECTOR(struct flight) flights; /* by id */
    char *log[WATCH_LOG_LINES];    /* the latest last */
};

/* A `speed` of 0 is that of life on a terminal, and elsewhere as fast as it goes. */
struct watch *watch_create(FILE *file, double speed);
bool watch_begin(struct watch *watch, struct failure *failure);
/* Catches up with the wall clock, but not past the time that the run has reached. */
void watch_follow(struct watch *watch, int64_t run_us);
bool watch_play_out(struct watch *watch, struct failure *failure);
void watch_free(struct watch *watch);

/* frame.c */
void watch_draw(struct watch *watch);

#endif
