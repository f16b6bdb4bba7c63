/* Drives a run by choices, and says when it has met a goal. docs/explore.md gives the model.
 *
 * What may happen next is a list of choices. A schedule is a list of choices made; since they name links and
 * timers, not messages, a schedule still means something after others were taken out of it. */
#ifndef DRIVERS_EXPLORE_EXPLORER_H
#define DRIVERS_EXPLORE_EXPLORER_H

#include "drivers/explore/goal.h"
#include "engine/run/checkpoint.h"

enum { EXPLORE_NODE_LIMIT = 1000, SCHEDULE_LIMIT = 10000, CHOSEN_DRAWS = 6 };

enum choice_kind {
    CHOOSE_START,
    CHOOSE_DELIVERY,
    CHOOSE_TIMER,
    CHOOSE_WAIT,
    CHOOSE_PLANNED,
    CHOOSE_LOSS,
    CHOOSE_CRASH
};

struct choice {
    uint8_t kind;
    uint8_t draws[CHOSEN_DRAWS]; /* 0 is what the seed gives */
    int16_t crash_after;         /* so many sends of this step; 0 for no crash */
    int16_t position;            /* of the message on its arc */
    asynet_id node;
    int32_t index; /* the arc or the timer */
};

typedef VECTOR(struct choice) choice_list;

struct explorer {
    struct asynet_run *run;
    struct goal goal;
    int crashes;
    bool reduces;

    bool timed, may_wait;         /* timers wait for messages; and time may pass between timers */
    bool reads_clocks, has_drawn; /* in any schedule so far */
    bool awaits_settling; /* likewise: background timers tick until `settled`, which may go by the time */
    bool seeks_fact, counts_breaches; /* the goal rests on what checks keep for the report; on the axioms */
    bool sampled;                     /* some draw had more values than are tried */
    const char *found_name;           /* the violated property, or NULL for a handler that failed */

    /* Of a user's algorithm, whose checks may look at more than the catalogue's are known to. */
    bool has_own_checks, has_own_invariants;
    bool sees_steps;      /* they read the latest step or what is in flight; for the caller to set */
    const char *impurity; /* why no search of it is a proof, or NULL; likewise */

    /* Of the latest step. */
    const struct choice *choice;
    uint8_t draw_options[CHOSEN_DRAWS];
    int draws, sends;
};

bool explorer_init(struct explorer *explorer, struct asynet_run *run, struct goal goal, int crashes,
                   bool reduces);

/* Appends what may happen now, in an order that depends only on the state. Returns whether the run is at
 * rest, when only crashes are listed. */
bool explorer_list(struct explorer *explorer, choice_list *choices);
/* The choice is one of those, perhaps with other draws or a crash. True if that met the goal. */
bool explorer_take(struct explorer *explorer, const struct choice *choice);
/* Concludes a run that is at rest. True if it meets the goal. */
bool explorer_conclude(struct explorer *explorer);
int explorer_crashes_left(const struct explorer *explorer);
struct message *explorer_message(const struct explorer *explorer, const struct choice *choice);

/* Equal for choices that differ only in their draws or their crash. */
static inline uint64_t choice_key(const struct choice *choice)
{
    return (uint64_t)choice->kind << 61 | (uint64_t)choice->position << 44 |
           (uint64_t)(choice->node + 1) << 32 | (uint32_t)choice->index;
}

#endif
