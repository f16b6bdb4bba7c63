/* What a schedule did, gathered while it runs once more: for telling it, and for making it happen again. */
#ifndef VIEWS_EXPLORE_ACCOUNT_H
#define VIEWS_EXPLORE_ACCOUNT_H

#include "engine/trace/tracer.h"

/* A message, as a command can name it. */
struct sent_message {
    int32_t arc;
    int type, ordinal; /* among those of its type on its arc, from 0 */
    bool lost;
};

struct sending {
    struct sent_message message;
    int64_t step;
    int64_t copy_step; /* in which it came again, or 0 */
    bool noted;
};

struct crash {
    asynet_id node;
    int64_t sends; /* of its life, up to then */
    bool is_in_step;
    int restart; /* which of the chosen restarts ends it, from 1; or 0 */
};

/* It starts as zeros. */
struct account {
    struct asynet_run *run;
    struct tracer tracer;
    json_t *steps;   /* the trace's events, an array for each step or fault */
    json_t *scales;  /* of its fixed-point numbers */
    int64_t effects; /* among those events */

    VECTOR(struct sending) sendings;     /* by id, from 1 */
    int32_t *counts;                     /* per arc and type */
    int64_t *lags;                       /* per arc: the steps that its first message took, or 0 */
    int64_t *sends;                      /* per node, in its latest life */
    VECTOR(struct sent_message) mishaps; /* lost, or overtaken on their own link */
    VECTOR(struct crash) crashes;
    int restarts;       /* that were chosen */
    bool is_restarting; /* the next crash is that of such a restart */
    bool drew, has_copies;
};

void account_attach(struct account *account, struct asynet_run *run);
void account_free(struct account *account);
/* An array of lines: for every step if it is whole, and else for those that matter, cut to fit a screen. */
json_t *account_story(const struct account *account, bool is_whole);

#endif
