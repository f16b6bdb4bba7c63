/* Simulates a run a step at a time, with the caller for the network: it lists what may happen next, and does
 * what is chosen. docs/explore.md gives the model.
 *
 * A schedule is a list of choices made. Since they name links and timers, not messages, a schedule still
 * means something after others were taken out of it. */
#ifndef DRIVERS_SIM_CHOOSER_H
#define DRIVERS_SIM_CHOOSER_H

#include "engine/run/run.h"

enum { CHOOSER_NODE_LIMIT = 1000, CHOSEN_DRAWS = 6 };

enum choice_kind {
    CHOOSE_START,
    CHOOSE_DELIVERY,
    CHOOSE_TIMER,
    CHOOSE_WAIT,
    CHOOSE_PLANNED,
    CHOOSE_LOSS,
    CHOOSE_CRASH,
    CHOOSE_RESTART
};

struct choice {
    uint8_t kind;
    uint8_t draws[CHOSEN_DRAWS]; /* 0 is what the seed gives */
    bool leaves_copy;            /* of the message that it delivers */
    int16_t crash_after;         /* so many sends of this step; 0 for no crash */
    int16_t position;            /* of the message on its arc */
    asynet_id node;
    int32_t index; /* the arc or the timer */
};

typedef VECTOR(struct choice) choice_list;

/* One who follows the choices, to write them down or to dictate their draws. */
struct scribe {
    void (*choose)(void *context, const struct choice *choice); /* before it is taken */
    /* Returns the value that the node gets. */
    int64_t (*draw)(void *context, int64_t chosen, int64_t seeded, int64_t below);
    void *context;
};

/* What may be chosen. A restart also pays for the crash before it, so only `crashes` nodes can stay down. */
struct fault_budget {
    int crashes, restarts;
};

/* No timer fires in any run if every message has come before the shortest could be due. */
struct timer_race {
    int64_t shortest_timer_us;
    int64_t last_arrival_us; /* of the runs that were hurried; NEVER once a timer has fired */
};

struct chooser {
    struct asynet_run *run;
    struct fault_budget budget;
    bool reduces;      /* it lists one of several choices whose order cannot matter */
    bool sees_steps;   /* a check reads the latest step or what is in flight; for the caller to set */
    bool in_lock_step; /* rounds are taken in one order, each to its end everywhere; likewise */
    bool hurries;      /* no time passes, which loses nothing while the messages win the `race`; likewise */
    struct scribe scribe; /* or zeros; likewise */

    bool timed, may_wait;         /* timers wait for messages; and time may pass between timers */
    bool reads_clocks, has_drawn; /* in any schedule so far */
    bool awaits_settling;   /* likewise: background timers tick until `settled`, which may go by the time */
    bool has_background;    /* likewise: a run can come to rest with a message or an untimed timer left */
    struct timer_race race; /* likewise, if time may pass */
    bool sampled;           /* likewise: some draw had more values than are tried */

    /* Of the latest step. */
    const struct choice *choice;
    uint8_t draw_options[CHOSEN_DRAWS];
    int draws, sends;
    uint64_t sent_on;  /* of arc_bit() */
    int64_t latest_us; /* in a hurry: by when it must have come */
};

/* The run has not begun, and its setup is `explored`. */
bool chooser_init(struct chooser *chooser, struct asynet_run *run, struct fault_budget budget, bool reduces);

/* Appends what may happen now, in an order that depends only on the state. Returns whether the run is at
 * rest, when only crashes and restarts are listed. */
bool chooser_list(struct chooser *chooser, choice_list *choices);
/* The choice is one of those, perhaps with other draws or a crash. False if the run failed. */
bool chooser_take(struct chooser *chooser, const struct choice *choice);
/* In lock step: appends the delivery that would come next if the run were not at rest, if there is one. */
void chooser_list_past_rest(const struct chooser *chooser, choice_list *choices);
/* It has rounds, and no message can miss its own. */
bool rounds_are_kept(const struct setup *setup);
/* Equal for messages on one arc that neither their receiver nor a check can tell apart. */
uint64_t message_digest(const struct setup *setup, const struct message *message);
int chooser_crashes_left(const struct chooser *chooser);
struct message *chooser_message(const struct chooser *chooser, const struct choice *choice);

static inline bool chooser_has_budget(const struct chooser *chooser)
{
    return chooser->budget.crashes || chooser->budget.restarts;
}

/* These come last in a list. */
static inline bool choice_is_node_fault(const struct choice *choice)
{
    return choice->kind == CHOOSE_CRASH || choice->kind == CHOOSE_RESTART;
}

static inline bool choice_is_step(const struct choice *choice)
{
    return choice->kind == CHOOSE_START || choice->kind == CHOOSE_DELIVERY || choice->kind == CHOOSE_TIMER;
}

/* Equal for choices that differ only in their draws or their crash. */
static inline uint64_t choice_key(const struct choice *choice)
{
    return (uint64_t)choice->kind << 61 | (uint64_t)choice->leaves_copy << 60 |
           (uint64_t)choice->position << 44 | (uint64_t)(choice->node + 1) << 32 | (uint32_t)choice->index;
}

#endif
