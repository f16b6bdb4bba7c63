#include "algorithms/problems/mutex.h"

struct watch {
    int8_t *sections; /* as they were after each node's last step */
    asynet_id holder; /* the last to enter */
    int64_t exit_note;
    /* Of an entry in the latest step: who was still inside, or whose exit is not in its causal past. */
    asynet_id rival, unheard;
    bool by_causality;
};

static const struct asynet_record watch_record = ASYNET_RECORD(
    struct watch, ASYNET_PER_NODE(struct watch, sections, ASYNET_INT),
    ASYNET_FIELD(struct watch, holder, ASYNET_NODE), ASYNET_FIELD(struct watch, exit_note, ASYNET_MAYBE),
    ASYNET_FIELD(struct watch, rival, ASYNET_NODE), ASYNET_FIELD(struct watch, unheard, ASYNET_NODE),
    ASYNET_FIELD(struct watch, by_causality, ASYNET_BOOL));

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

    if (watch->holder != ASYNET_NO_NODE && asynet_is_up(run, watch->holder) &&
        watch->sections[watch->holder] == ASYNET_HELD)
        watch->rival = watch->holder;
    if (entry_note != ASYNET_NONE && watch->exit_note != ASYNET_NONE) {
        watch->by_causality = true;
        if (!asynet_happened_before(&notes[watch->exit_note], &notes[entry_note]))
            watch->unheard = watch->holder;
    }
    watch->holder = id;
    watch->exit_note = ASYNET_NONE;
}

static void observe(struct asynet_run *run)
{
    struct watch *watch = asynet_memory(run, &watch_record);
    struct mutex_history *history = asynet_memory(run, &history_record);
    asynet_id id = asynet_step(run)->node;
    int64_t now_us = asynet_step(run)->time_us;
    int64_t before = (uint8_t)watch->sections[id], after = asynet_read(run, id, "section");

    watch->rival = watch->unheard = ASYNET_NO_NODE;
    if (after == before)
        return;
    if (before != ASYNET_WANTED)
        history->asked_us[id] = now_us;
    if (after == ASYNET_HELD) {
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

static void word_one_holder(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);

    if (!asynet_find_field(run, "section"))
        asynet_violated(run, "the state has no field \"section\"");
    else if (watch->by_causality)
        asynet_holds(run, "at most one holder: each exit happened before the next entry");
}

static void check_served(struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (mutex_waits(run, id)) {
            asynet_violated(run, "node %s still waits", asynet_name(run, id));
            return;
        }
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
        (const struct asynet_property[]){
            {"mutual-exclusion", "at most one node holds the critical section", check_one_holder,
             word_one_holder, 0},
            {"requests-served", "every request is served", NULL, check_served, ASYNET_LIVENESS},
            {0}},
    .measure = measure,
    .report = mutex_report,
};
