#include "algorithms/problems/mutex/mutex.h"

#include "algorithms/common/problem.h"

struct watch {
    int8_t *sections; /* as they were after each node's last step */
    int *lives;       /* each node's restarts by then */
    bool *owed;       /* it has asked, and not entered since */
    asynet_id holder; /* the last to enter */
    int64_t exit_note;
    /* Of an entry in the latest step: who was still inside, or whose exit is not in its causal past. */
    asynet_id rival, unheard;
    bool by_causality, by_timing; /* how entries were found to follow the exit before them */
    bool shared;                  /* more than one node has entered */
};

static const struct asynet_record watch_record = ASYNET_RECORD(
    struct watch, ASYNET_PER_NODE(struct watch, sections, ASYNET_INT),
    ASYNET_PER_NODE(struct watch, lives, ASYNET_INT), ASYNET_PER_NODE(struct watch, owed, ASYNET_BOOL),
    ASYNET_FIELD(struct watch, holder, ASYNET_NODE), ASYNET_FIELD(struct watch, exit_note, ASYNET_MAYBE),
    ASYNET_FIELD(struct watch, rival, ASYNET_NODE), ASYNET_FIELD(struct watch, unheard, ASYNET_NODE),
    ASYNET_FIELD(struct watch, by_causality, ASYNET_BOOL), ASYNET_FIELD(struct watch, by_timing, ASYNET_BOOL),
    ASYNET_FIELD(struct watch, shared, ASYNET_BOOL));

static const struct asynet_record stay_record =
    ASYNET_RECORD(struct mutex_stay, ASYNET_FIELD(struct mutex_stay, node, ASYNET_NODE),
                  ASYNET_FIELD(struct mutex_stay, asked_us, ASYNET_MAYBE),
                  ASYNET_FIELD(struct mutex_stay, entered_us, ASYNET_MAYBE),
                  ASYNET_FIELD(struct mutex_stay, left_us, ASYNET_MAYBE),
                  ASYNET_FIELD(struct mutex_stay, rival, ASYNET_NODE));

static const struct asynet_record history_record = ASYNET_RECORD(
    struct mutex_history,
    ASYNET_LIST_OF(struct mutex_history, stays, ASYNET_STRUCT, .record = &stay_record, .hidden = true),
    ASYNET_PER_NODE(struct mutex_history, asked_us, ASYNET_DURATION, .hidden = true),
    ASYNET_PER_NODE(struct mutex_history, latest, ASYNET_INT, .hidden = true));

const struct mutex_history *mutex_history(struct asynet_run *run)
{
    return asynet_memory(run, &history_record);
}

bool mutex_waits(const struct asynet_run *run, asynet_id id)
{
    return asynet_is_up(run, id) && asynet_read(run, id, "section") == ASYNET_WANTED;
}

/* The index of the step's last note, if it carries its causal past. */
static int64_t causal_note(const struct asynet_run *run)
{
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);

    return count > asynet_step(run)->first_note && notes[count - 1].past ? count - 1 : ASYNET_NONE;
}

static void watch_entry(struct asynet_run *run, struct watch *watch, asynet_id id)
{
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);
    int64_t entry_note = causal_note(run);

    if (watch->holder != ASYNET_NO_NODE && watch->holder != id) {
        watch->shared = true;
        watch->by_timing |= entry_note == ASYNET_NONE || watch->exit_note == ASYNET_NONE;
        if (asynet_is_up(run, watch->holder) && asynet_read(run, watch->holder, "section") == ASYNET_HELD)
            watch->rival = watch->holder;
    }
    if (entry_note != ASYNET_NONE && watch->exit_note != ASYNET_NONE) {
        watch->by_causality = true;
        if (!asynet_happened_before(&notes[watch->exit_note], &notes[entry_note]))
            watch->unheard = watch->holder;
    }
    watch->holder = id;
    watch->exit_note = ASYNET_NONE;
}

/* A restart ends a node's stay and its request, so that what it does next is seen as new. */
static void watch_restart(struct asynet_run *run, struct watch *watch, asynet_id id)
{
    if (watch->lives[id] == asynet_restarts(run, id))
        return;
    watch->lives[id] = asynet_restarts(run, id);
    watch->sections[id] = ASYNET_RELEASED;
    watch->owed[id] = false;
}

static void observe(struct asynet_run *run)
{
    struct watch *watch = asynet_memory(run, &watch_record);
    struct mutex_history *history = asynet_memory(run, &history_record);
    asynet_id id = asynet_step(run)->node;
    int64_t now_us = asynet_step(run)->time_us;

    watch_restart(run, watch, id);

    int64_t before = (uint8_t)watch->sections[id], after = asynet_read(run, id, "section");

    watch->rival = watch->unheard = ASYNET_NO_NODE;
    if (after == before)
        return;
    if (before != ASYNET_WANTED)
        history->asked_us[id] = now_us;
    if (after == ASYNET_WANTED)
        watch->owed[id] = true;
    if (after == ASYNET_HELD) {
        watch->owed[id] = false;
        watch_entry(run, watch, id);
        history->latest[id] = history->stays.count;
        asynet_append(&history->stays,
                      &(struct mutex_stay){id, history->asked_us[id], now_us, ASYNET_NONE, watch->rival});
    } else if (before == ASYNET_HELD) {
        history->stays.at[history->latest[id]].left_us = now_us;
        if (id == watch->holder)
            watch->exit_note = causal_note(run);
    }
    watch->sections[id] = (int8_t)after;
}

static void check_one_holder(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);

    if (watch->rival != ASYNET_NO_NODE)
        asynet_violated(run, "node %s entered while %s was inside", asynet_name(run, watch->holder),
                        asynet_name(run, watch->rival));
    else if (watch->unheard != ASYNET_NO_NODE)
        asynet_violated(run,
                        "node %s entered after %s left, but by luck: no messages lead from one to the other",
                        asynet_name(run, watch->holder), asynet_name(run, watch->unheard));
}

static asynet_id first_unserved(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_up(run, id) && watch->owed[id])
            return id;
    return ASYNET_NO_NODE;
}

static void word_one_holder(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);

    if (!problem_require_field(run, "section"))
        return;
    if (watch->holder == ASYNET_NO_NODE && first_unserved(run) == ASYNET_NO_NODE)
        asynet_undecided(run, "no node entered, so there was nothing to check");
    else if (watch->holder == ASYNET_NO_NODE)
        asynet_holds(run, "no node got in at all");
    else if (!watch->shared)
        asynet_holds(run, "only node %s ever entered", asynet_name(run, watch->holder));
    else if (watch->by_causality && !watch->by_timing)
        asynet_holds(run, "at most one holder: each exit happened before the next entry");
}

static void check_served(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);
    asynet_id id = first_unserved(run);

    if (!problem_require_field(run, "section"))
        return;
    if (id != ASYNET_NO_NODE)
        asynet_violated(run,
                        mutex_waits(run, id) ? "node %s still waits"
                                             : "node %s stopped asking, and was never seen inside",
                        asynet_name(run, id));
    else if (watch->holder == ASYNET_NO_NODE)
        asynet_undecided(run, "no live node asked, so there was nothing to check");
}

static void measure(struct asynet_run *run)
{
    const struct mutex_history *history = mutex_history(run);
    int64_t waiting = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        waiting += mutex_waits(run, id);
    asynet_fact(run, "entries", history->stays.count);
    asynet_fact(run, "waiting", waiting);
}

const struct asynet_checks asynet_mutual_exclusion_problem = {
    .observe = observe,
    .properties =
        (const struct asynet_property[]){{"mutual-exclusion", "at most one node holds the critical section",
                                          check_one_holder, word_one_holder, 0},
                                         {"requests-served", "every request of a live node is served", NULL,
                                          check_served, ASYNET_LIVENESS},
                                         {0}},
    .measure = measure,
    .report = mutex_report,
};
