/* Mutual exclusion: never two nodes in the critical section, and each that asks gets in. */
#include "algorithms/problems/mutex/mutex.h"

#include "algorithms/common/problem.h"

struct watch {
    int8_t *sections;  /* as they were after each node's last step */
    int *restarts;     /* each node's restarts by then */
    bool *unserved;    /* it has asked, and not entered since */
    asynet_id holder;  /* the last to enter */
    int64_t exit_note; /* the index of the note that it made on leaving, if that carries its causal past */
    int exit_number;   /* of that note among the holder's own, which is the same in any order of the steps */

    /* If a node entered in the latest step. */
    asynet_id rival;   /* who was still inside */
    asynet_id unheard; /* who had left, but not in the causal past of this entry */

    /* Over all entries, for the wording of the verdict. */
    bool by_causality; /* one was compared with the exit before it by their notes */
    bool by_timing;    /* one could be compared only by the order of the steps */
    bool shared;       /* more than one node has entered */
};

static const struct asynet_record watch_record = ASYNET_RECORD(
    struct watch, ASYNET_PER_NODE(struct watch, sections, ASYNET_INT),
    ASYNET_PER_NODE(struct watch, restarts, ASYNET_INT), ASYNET_PER_NODE(struct watch, unserved, ASYNET_BOOL),
    ASYNET_FIELD(struct watch, holder, ASYNET_NODE),
    ASYNET_FIELD(struct watch, exit_note, ASYNET_MAYBE, .hidden = true),
    ASYNET_FIELD(struct watch, exit_number, ASYNET_INT), ASYNET_FIELD(struct watch, rival, ASYNET_NODE),
    ASYNET_FIELD(struct watch, unheard, ASYNET_NODE), ASYNET_FIELD(struct watch, by_causality, ASYNET_BOOL),
    ASYNET_FIELD(struct watch, by_timing, ASYNET_BOOL), ASYNET_FIELD(struct watch, shared, ASYNET_BOOL));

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
    bool is_causal = entry_note != ASYNET_NONE && watch->exit_note != ASYNET_NONE;

    if (watch->holder != ASYNET_NO_NODE && watch->holder != id) {
        watch->shared = true;
        watch->by_timing |= !is_causal;
        if (!is_causal && asynet_is_up(run, watch->holder) &&
            asynet_read(run, watch->holder, "section") == ASYNET_HELD)
            watch->rival = watch->holder;
    }
    if (is_causal) {
        watch->by_causality = true;
        if (!asynet_happened_before(&notes[watch->exit_note], &notes[entry_note]))
            watch->unheard = watch->holder;
    }
    watch->holder = id;
    watch->exit_note = ASYNET_NONE;
    watch->exit_number = 0;
}

static void watch_exit(struct asynet_run *run, struct watch *watch, asynet_id id)
{
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);

    watch->exit_note = causal_note(run);
    watch->exit_number = watch->exit_note == ASYNET_NONE ? 0 : notes[watch->exit_note].past[id];
}

/* A restart ends a node's stay and its request, so that what it does next is seen as new. */
static void watch_restart(struct asynet_run *run, struct watch *watch, asynet_id id)
{
    if (watch->restarts[id] == asynet_restarts(run, id))
        return;
    watch->restarts[id] = asynet_restarts(run, id);
    watch->sections[id] = ASYNET_RELEASED;
    watch->unserved[id] = false;
}

static void watch_change(struct asynet_run *run, struct watch *watch, asynet_id id, int64_t before,
                         int64_t after)
{
    asynet_bookmark(run, after == ASYNET_WANTED ? "request" : after == ASYNET_HELD ? "entry" : "exit");
    if (after == ASYNET_WANTED)
        watch->unserved[id] = true;
    if (after == ASYNET_HELD) {
        watch->unserved[id] = false;
        watch_entry(run, watch, id);
    } else if (before == ASYNET_HELD && id == watch->holder) {
        watch_exit(run, watch, id);
    }
    watch->sections[id] = (int8_t)after;
}

static void observe(struct asynet_run *run)
{
    struct watch *watch = asynet_memory(run, &watch_record);
    asynet_id id = asynet_step(run)->node;

    watch_restart(run, watch, id);

    int64_t before = (uint8_t)watch->sections[id], after = asynet_read(run, id, "section");

    watch->rival = watch->unheard = ASYNET_NO_NODE;
    if (after != before)
        watch_change(run, watch, id, before, after);
    mutex_record_step(run, before, after, watch->rival);
}

static void check_one_holder(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);

    if (watch->rival != ASYNET_NO_NODE)
        asynet_violated(run, "node %s entered while %s was inside", asynet_name(run, watch->holder),
                        problem_witness(run, watch->rival, "entry"));
    else if (watch->unheard != ASYNET_NO_NODE)
        asynet_violated(run,
                        "node %s entered after %s left, but by luck: no messages lead from one to the other",
                        asynet_name(run, watch->holder), problem_witness(run, watch->unheard, "exit"));
}

static asynet_id first_unserved(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_up(run, id) && watch->unserved[id])
            return id;
    return ASYNET_NO_NODE;
}

static void check_one_holder_at_end(struct asynet_run *run)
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
        asynet_violated(
            run, mutex_waits(run, id) ? "%s still waits" : "%s stopped asking, and was never seen inside",
            problem_witness(run, id, "request"));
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
                                          check_one_holder, check_one_holder_at_end, ASYNET_ANY_ORDER},
                                         {"requests-served", "every request of a live node is served", NULL,
                                          check_served, ASYNET_LIVENESS | ASYNET_ANY_ORDER},
                                         {0}},
    .measure = measure,
    .report = mutex_report,
};
