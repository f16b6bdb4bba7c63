/* The faults that --at can plan. All that sets a kind apart is in its row of `fault_kinds`: nothing else asks
 * which kind a fault is. */
#ifndef ENGINE_SCENARIO_FAULTS_FAULTS_H
#define ENGINE_SCENARIO_FAULTS_FAULTS_H

#include <asynet/fields.h>

#include "topology/link.h"

enum { ANY_TYPE = -1, FAULT_LIMIT = 10000 };

struct conditions;
struct setup;

struct fault {
    const char *text; /* as typed; NULL for a restart that a search chose */
    bool is_drawn;    /* by the nemesis */
    int64_t time_us;
    int round; /* if the time was given as one */
    const struct fault_kind *kind;
    asynet_id node;            /* or no node */
    int64_t sends;             /* crash: after so many more */
    struct link_change change; /* link; down, up, drop and hold use its arc */
    int32_t *sides;            /* partition: one for each node */
    int type;                  /* drop, hold */
    int64_t hold_us;
};

/* The links that a fault may cut, mend, slow or empty. */
enum reach { NO_LINK, ITS_LINK, ITS_NODES_LINKS, EVERY_LINK };

struct fault_kind {
    const char *name, *usage; /* "crash", "NODE [after N sends]" */
    /* Takes its words from `*rest`. NULL if it has none. */
    bool (*parse)(struct setup *setup, struct fault *fault, char **rest, struct failure *failure);
    void (*apply)(struct conditions *conditions, const struct fault *fault);

    enum reach reach;
    bool kills, revives;  /* its node */
    bool pauses, resumes; /* likewise */
    bool switches_link;   /* off or on, in both directions */
    bool changes_model;   /* of its link */
    bool intercepts;      /* it waits for one message on its link, */
    bool drops;           /* and loses it, where otherwise it holds it back */
};

extern const struct fault_kind fault_kinds[]; /* up to one without a name */

/* Adds '500ms crash 2' to the setup, which has its algorithm. */
bool faults_add(struct setup *setup, const char *text, struct failure *failure);
/* Puts them in order of time. The setup has its round time. */
void faults_sort(struct setup *setup);

struct arc_range {
    int32_t first, end;
};

struct fault fault_chosen_restart(asynet_id node, int64_t time_us);

/* One arc of each link within the fault's reach, at least. */
struct arc_range fault_arcs(const struct fault *fault, const struct topology *topology);

/* It changes the delay or the fate of some messages on one link, and not of all. */
static inline bool fault_disturbs_link(const struct fault *fault)
{
    return fault->kind->changes_model || fault->kind->intercepts;
}

static inline bool fault_names_link(const struct fault *fault)
{
    return fault_disturbs_link(fault) || fault->kind->switches_link;
}

static inline bool fault_may_cut(const struct fault *fault)
{
    return fault->sides || fault->kind->switches_link || fault->kind->pauses;
}

static inline bool fault_ends_pause(const struct fault *fault, asynet_id node)
{
    return fault->node == node && (fault->kind->resumes || (fault->kind->kills && !fault->sends));
}

#endif
