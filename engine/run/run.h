/* One run: a world, and the checks that watch it. Drivers take it from its start to its end. */
#ifndef ENGINE_RUN_RUN_H
#define ENGINE_RUN_RUN_H

#include <jansson.h>
#include <stdlib.h>

#include "engine/world/world.h"

enum outcome { HOLDS, VIOLATED, UNDECIDED, INAPPLICABLE };

extern const char *const outcome_names[];

/* What a violation points to. A member that is zero, or no node, is not given. */
struct witness {
    asynet_id node;
    int64_t message, step;
    bool is_crash;
    size_t name_at, name_length; /* in the verdict's detail */
};

struct verdict {
    struct asynet_property property;
    enum outcome outcome;
    bool is_unmet; /* undecided, but violated if the run had ended where it was stopped */
    char *detail;
    int64_t step, noticed_step; /* of a violation: the decisive one, and the one that showed it */
    VECTOR(struct witness) witnesses;
    int64_t work; /* spent on a costly invariant */
};

/* What runs after each step: an invariant, with its verdict, or an observer. */
struct step_check {
    void (*check)(struct asynet_run *run);
    size_t verdict;
};

struct bookmark {
    const char *label;
    int64_t step;
    asynet_id node;
};

struct memory {
    const struct asynet_record *record;
    void *value;
};

/* What the checks of a step have read, beyond the state of the node that took it. A set has a bit for each
 * node or arc, modulo its width. */
struct check_reads {
    uint32_t states;
    uint32_t states_only; /* by properties that are ASYNET_STATES_ONLY */
    uint32_t senders;     /* of the arcs */
    uint64_t arcs;
};

static inline uint32_t node_bit(asynet_id node)
{
    return UINT32_C(1) << (node & 31);
}

static inline uint64_t arc_bit(int32_t arc)
{
    return UINT64_C(1) << (arc & 63);
}

struct asynet_run {
    struct world world;
    struct failure *failure;
    bool failed;

    /* Called now and then, whatever the driver; may be NULL. */
    void (*pulse)(void *context, const struct asynet_run *run);
    void *pulse_context;
    int64_t wall_deadline_us, pulses;

    /* The cause of the latest step, for a failure to tell. */
    enum event_kind last_kind;
    int last_timer;
    struct asynet_message last_message;

    /* Ending. */
    bool ended, stopped;                  /* stopped: by --until */
    int64_t drain_us;                     /* when the drain under way began, or NEVER */
    int64_t drain_faults, drain_messages; /* the world's counts at that time */
    int64_t hopeless_step;                /* the latest after which a check gave the run up */
    int64_t unsettled_step;               /* when the algorithm was last found unsettled */

    /* Checking. */
    const struct asynet_checks *checks[MOST_CHECKS];
    size_t check_count;
    VECTOR(struct step_check) step_checks;
    VECTOR(struct verdict) verdicts;
    size_t current;              /* the verdict that asynet_violated() speaks of */
    bool is_stepping;            /* a check that runs now judges a step, and not the end */
    struct check_reads *reading; /* for a search, which empties it; or NULL */
    VECTOR(struct memory) memories;
    VECTOR(struct bookmark) bookmarks;
    struct arena scratch;
    struct offer *offers;                   /* of witnesses, the newest first; they lie in `scratch` */
    const struct asynet_field *first_field; /* of the state, if it is a scalar; else one without a name */
    int32_t *root_hops;
    double *distances;
    uint8_t *minimum_trees;
    int diameter, diameter_bound; /* or -1 */

    /* What the checks say at the end. */
    bool skips_report;
    json_t *facts, *bounds, *broken_assumptions, *report;
};

/* The setup is finished, and outlives the run. The algorithm may still change its settings, or refuse. Later
 * failures go to `failure` as well. Call run_free() in any case. */
bool run_init(struct asynet_run *run, struct setup *setup, struct failure *failure);
void run_free(struct asynet_run *run);

static inline void verdict_free(struct verdict *verdict)
{
    free(verdict->detail);
    free(verdict->witnesses.at);
}

static inline void run_reset_scratch(struct asynet_run *run)
{
    arena_reset(&run->scratch);
    run->offers = NULL;
}

/* These are false once the run has failed. */
bool run_step(struct asynet_run *run, int64_t time_us, const struct event *cause);
bool run_pulse(struct asynet_run *run);                     /* looks for Ctrl-C and the timeout */
const char *run_describe_last_step(struct asynet_run *run); /* it lies in `scratch` */
/* Fails the run, whose failure is set, and says which check of a user's was running. */
void run_blame_check(struct asynet_run *run, const char *name);

enum rest {
    REST_BUSY,
    /* All that is left may or may not arrive. The driver finds out when the links hold nothing that was sent
     * up to `drain_us`, and then calls run_drained(). */
    REST_DRAIN,
    REST_DONE,
};

enum rest run_rest(struct asynet_run *run);
void run_drained(struct asynet_run *run);
/* With only background work or rounds left: whether the algorithm wants to go on. */
bool run_is_unsettled(struct asynet_run *run);
/* Whether --until stopped nothing but background work, which ran on only for a chosen problem. */
bool run_has_lingered(struct asynet_run *run);

/* Gives the final verdicts, facts and report. Outside a search, the run fails if it is not violated, and what
 * the command chose could not be judged. */
void run_conclude(struct asynet_run *run);
bool run_is_ok(const struct asynet_run *run);
/* Of a concluded run: a verdict for want of which the command's problem or bound is not judged; or NULL. */
const struct verdict *run_find_unmarked(const struct asynet_run *run);

#endif
