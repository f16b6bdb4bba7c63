/* A state is finished once all that can follow it has been seen. sleepers.h tells how steps are left out, and
 * persistent/persistent.h and local/commuting.h how states are. */
#include "drivers/explore/walk/walk.h"

#include <stdlib.h>

#include "drivers/explore/walk/fingerprint.h"
#include "drivers/explore/walk/sleepers.h"

enum { STATES_PER_LOOK = 1024 };

const char walk_out_of_time[] = "the time ran out";
static const char out_of_room[] = "the states outgrew --memory";

struct walker {
    struct walk_plan *plan;
    struct search *search;
    struct explorer *explorer;
    struct asynet_run *run;
    uint64_t number;
    int64_t states_left;
    bool stopped;
    size_t withdrawn; /* the properties that did not apply after the path's latest start */

    choice_list path, choices; /* the choices of every state on the path, end to end */
    VECTOR(uint64_t) ancestors;
    sleeper_list sleepers;
    struct node_prints node_prints;
    struct check_reads reading;
    VECTOR(struct situation *) situations; /* for persistent sets: one for each length of the path */
};

/* A state that is being expanded. */
struct frame {
    struct prints prints;
    size_t first_sleeper, first_choice, count;
    struct checkpoint checkpoint;
    bool has_moved;              /* the run has left the checkpoint */
    bool follows_free;           /* a delivery that could also come later */
    struct situation *situation; /* or NULL */
};

static void halt(struct walker *walker, const char *why)
{
    const char *none = NULL;

    atomic_compare_exchange_strong(&walker->plan->news->halt, &none, why);
    walker->stopped = true;
}

static void note_habits(struct walker *walker, unsigned habits)
{
    if (!(habits & ~walker->plan->habits))
        return;
    walker->plan->news->habits |= habits;
    walker->stopped = true;
}

static void note_pruning(struct walker *walker)
{
    if (!walker->plan->news->has_pruned)
        walker->plan->news->has_pruned = true;
}

static void check_limits(struct walker *walker)
{
    struct search *search = walker->search;
    struct walk_plan *plan = walker->plan;

    search->states = table_count(&plan->states);
    if (!search_goes_on(search))
        halt(walker, search->is_full ? out_of_room : walk_out_of_time);
    else if (search->stack.capacity + table_bytes(&plan->states) > search->memory_bytes)
        halt(walker, out_of_room);
    walker->stopped |= plan->news->halt || plan->news->habits != plan->habits;
}

static enum table_answer look_up(struct walker *walker, struct table *table, uint64_t fingerprint,
                                 void *payload)
{
    enum table_answer answer = table_begin(table, fingerprint, payload);

    if (answer == TABLE_FAILED) {
        check_limits(walker);
        halt(walker, out_of_room);
    }
    return answer;
}

/* Of the step that was just taken. */
static struct touch touch_of(const struct walker *walker, const struct choice *choice, bool has_changed)
{
    const struct check_reads *reading = &walker->reading;
    uint64_t sent_on = walker->explorer->chooser.sent_on;
    uint32_t states = reading->states | (has_changed ? reading->states_only : 0),
             node = node_bit(choice->node);
    bool takes_message = choice->kind == CHOOSE_DELIVERY || choice->kind == CHOOSE_LOSS;

    return (struct touch){
        {sent_on, has_changed || sent_on ? node : 0, states || reading->senders ? node : 0, states,
         reading->senders},
        reading->arcs,
        takes_message ? node_bit(topology_tail(&walker->run->world.setup->topology, choice->index)) : 0};
}

/* An invariant that does not apply, or is undecided, is called no more, so nothing shows what it would have
 * read after the steps that could have come first. Starts have only one order. */
static bool has_withdrawn_a_property(struct walker *walker, const struct choice *choice)
{
    size_t count = 0;

    for (size_t i = 0; i < walker->run->verdicts.count; i++)
        count += walker->run->verdicts.at[i].outcome == INAPPLICABLE ||
                 walker->run->verdicts.at[i].outcome == UNDECIDED;
    if (choice->kind == CHOOSE_START)
        walker->withdrawn = count;
    return count != walker->withdrawn;
}

/* What the reductions take for granted, and the step that was just taken may have disproved. */
static void check_premises(struct walker *walker, const struct choice *choice, const struct touch *touch)
{
    const struct reductions *reductions = &walker->plan->reductions;

    note_habits(walker, habits_of(&walker->explorer->chooser));
    if ((reductions->notes_are_by_node &&
         (some_invariant_failed(walker->run) || has_withdrawn_a_property(walker, choice))) ||
        (reductions->is_in_lock_step && (touch->footprint.readers || walker->run->world.snapshots)))
        note_habits(walker, MINDS_ORDER);
    if ((walker->reading.states || walker->reading.arcs) && setup_has_rounds(walker->run->world.setup))
        note_habits(walker, READS_OTHERS);
    if (walker->reading.arcs || walker->run->world.snapshots)
        commuting_restrict(walker->plan->commuting, LEEWAY_NONE);
    if (walker->reading.states)
        commuting_restrict(walker->plan->commuting, LEEWAY_IGNORED);
}

/* For the state at the end of the path, if persistent sets are used. */
static struct situation *latest_situation(struct walker *walker)
{
    if (!walker->plan->reductions.is_persistent)
        return NULL;
    while (walker->situations.count <= walker->path.count)
        PUSH(walker->situations, allocate(1, sizeof(struct situation)));
    return walker->situations.at[walker->path.count];
}

static void visit(struct walker *walker, struct prints prints, size_t first_sleeper);

/* Goes on from a step that was just taken, and returns what that touched. */
static struct touch descend(struct walker *walker, const struct frame *frame, const struct choice *choice)
{
    const struct world *world = &walker->run->world;
    struct prints prints = frame->prints;
    size_t first_sleeper = walker->sleepers.count, first_undo = walker->node_prints.undo.count;
    struct touch touch = touch_of(walker, choice, prints_update(&prints, &walker->node_prints, choice->node));
    /* What follows a free delivery at its node could also go before it, and so does not need that message. */
    bool has_emptied =
        choice->kind == CHOOSE_DELIVERY && !world->oldest[choice->index] && !frame->follows_free;

    touch.is_noticed = prints.checks != frame->prints.checks;
    check_premises(walker, choice, &touch);
    sleepers_pass_on(&walker->sleepers, frame->first_sleeper, &walker->explorer->chooser, choice, &touch);
    if (!walker->stopped)
        visit(walker, prints, first_sleeper);
    if (!walker->stopped && frame->situation) {
        struct future_step step = future_step_of(&world->setup->topology, choice->node,
                                                 has_emptied ? choice->index : -1, touch.footprint);

        future_add(&frame->situation->future, &step, &latest_situation(walker)->future);
    }
    walker->sleepers.count = first_sleeper;
    node_prints_undo(&walker->node_prints, first_undo);
    return touch;
}

/* The next way to take a choice: with other draws, and then with a crash after each send but the last. */
static bool next_variant(struct choice *choice, const uint8_t *options, int draws, int sends)
{
    if (sends > choice->crash_after + 1 && choice->crash_after < INT16_MAX) {
        choice->crash_after++;
        return true;
    }
    choice->crash_after = 0;
    while (draws--) {
        if (++choice->draws[draws] < options[draws])
            return true;
        choice->draws[draws] = 0;
    }
    return false;
}

static void go_back(struct walker *walker, struct frame *frame)
{
    if (frame->has_moved)
        checkpoint_restore(&walker->search->stack, frame->checkpoint, walker->run);
    frame->has_moved = true;
}

/* Follows one of the state's choices in every way, and returns what they touch. */
static struct touch follow(struct walker *walker, struct frame *frame, struct choice choice)
{
    struct explorer *explorer = walker->explorer;
    uint8_t options[CHOSEN_DRAWS];
    int draws = 0, sends = 0;
    struct touch touch = {0};

    do {
        go_back(walker, frame);
        walker->reading = (struct check_reads){0};

        struct local_move move = commuting_depart(walker->plan->commuting, &explorer->chooser, &choice);
        bool may_crash = chooser_crashes_left(&explorer->chooser), met = explorer_take(explorer, &choice);

        if (!choice.crash_after) {
            memcpy(options, explorer->chooser.draw_options, sizeof options);
            draws = explorer->chooser.draws;
            sends = may_crash ? explorer->chooser.sends : 0;
        }
        PUSH(walker->path, choice);
        if (met) {
            search_report(walker->search, &walker->path);
        } else {
            commuting_arrive(walker->plan->commuting, move, &walker->run->world);
            touch_add(&touch, descend(walker, frame, &choice));
        }
        walker->path.count--;
        commuting_go_back(walker->plan->commuting, move);
        walker->stopped |= walker->search->board->over;
    } while (!walker->stopped && next_variant(&choice, options, draws, sends));
    return touch;
}

/* Each walker begins its turn round the choices at a place of its own. */
static struct choice choice_at(const struct walker *walker, const struct frame *frame, size_t turn)
{
    size_t first =
        walker->number ? mix(walker->number, frame->prints.nodes + walker->path.count) % frame->count : 0;

    return walker->choices.at[frame->first_choice + (first + turn) % frame->count];
}

static void follow_all(struct walker *walker, struct frame *frame)
{
    for (size_t turn = 0; turn < frame->count && !walker->stopped; turn++) {
        struct choice choice = choice_at(walker, frame, turn);

        if (sleepers_have(&walker->sleepers, frame->first_sleeper, &choice))
            continue;

        struct touch touch = follow(walker, frame, choice);

        if (walker->plan->reductions.sleeps)
            sleepers_add(&walker->sleepers, &walker->explorer->chooser, &choice, touch);
    }
}

static uint32_t guess_first_node(struct walker *walker, struct situation *situation)
{
    uint32_t unused;

    if (!(situation->active & (situation->active - 1)))
        return situation->active;
    experience_foresee(walker->plan->experience, situation, walker->node_prints.hashes);

    asynet_id node = persistent_choose(situation, &unused);

    situation->future.footprint = (struct footprint){0};
    return node_bit(node);
}

static void follow_persistent_set(struct walker *walker, struct frame *frame)
{
    struct situation *situation = frame->situation;

    situation_init(situation, &walker->run->world.setup->topology, walker->choices.at + frame->first_choice,
                   frame->count);
    for (uint32_t nodes = guess_first_node(walker, situation); nodes; persistent_choose(situation, &nodes)) {
        for (size_t turn = 0; turn < frame->count; turn++) {
            struct choice choice = choice_at(walker, frame, turn);

            if (nodes & node_bit(choice.node))
                touch_add(&situation->touch, follow(walker, frame, choice));
            if (walker->stopped)
                return;
        }
        situation->followed |= nodes;
    }
    experience_learn(walker->plan->experience, situation, walker->node_prints.hashes);
    if (situation->followed != situation->active)
        note_pruning(walker);
}

/* Back to the end of the path, without a checkpoint. */
static void retrace(struct walker *walker, struct frame *frame)
{
    checkpoint_restore(&walker->search->stack, walker->search->beginning, walker->run);
    for (size_t i = 0; i < walker->path.count; i++)
        explorer_take(walker->explorer, &walker->path.at[i]);
    frame->has_moved = false;
}

/* True if that has finished the state, or stopped the walk. A guess is seldom wrong, so it saves nothing. */
static bool follow_free_delivery(struct walker *walker, struct frame *frame)
{
    struct commuting *commuting = walker->plan->commuting;

    for (size_t i = 0; i < frame->count; i++) {
        struct choice choice = walker->choices.at[frame->first_choice + i];
        struct local_edge *edge = commuting_guess(commuting, &walker->explorer->chooser, &choice);

        if (!edge)
            continue;
        frame->follows_free = true;
        follow(walker, frame, choice);
        frame->follows_free = false;
        if (walker->stopped)
            return true;
        if (commuting_confirm(commuting, edge)) {
            note_pruning(walker);
            return true;
        }
        retrace(walker, frame);
    }
    return false;
}

static void judge_ending(struct walker *walker, struct frame *frame)
{
    if (walker->plan->reductions.is_in_lock_step) {
        go_back(walker, frame);
        if (!rounds_stay_idle(walker->search)) {
            check_limits(walker);
            if (!walker->stopped)
                note_habits(walker, MINDS_ORDER);
        }
        note_habits(walker, habits_of(&walker->explorer->chooser));
    }
    go_back(walker, frame);
    look_up(walker, &walker->plan->outcomes, fingerprint_outcome(walker->run), NULL);
    search_judge(walker->search, &walker->path);
    walker->stopped |= walker->search->board->over;
}

static void expand(struct walker *walker, struct frame *frame, bool at_rest)
{
    const struct chooser *chooser = &walker->explorer->chooser;
    /* With one way to go on, there is no coming back. */
    bool comes_back = at_rest || frame->count > 1 || chooser_has_budget(chooser) || chooser->has_drawn;

    if (comes_back)
        frame->checkpoint = checkpoint_save(&walker->search->stack, walker->run);
    if (at_rest)
        judge_ending(walker, frame);
    if (frame->situation && frame->count > 1)
        follow_persistent_set(walker, frame);
    else
        follow_all(walker, frame);
    if (comes_back)
        checkpoint_drop(&walker->search->stack, frame->checkpoint, walker->run->world.setup);
}

static bool is_an_ancestor(const struct walker *walker, uint64_t fingerprint)
{
    for (size_t i = 0; i < walker->ancestors.count; i++)
        if (walker->ancestors.at[i] == fingerprint)
            return true;
    return false;
}

/* Whether the state is still to be expanded. Its future is filled in if it is finished, and else emptied. */
static bool claim(struct walker *walker, uint64_t fingerprint, struct situation *situation)
{
    struct filed_future filed = {0};
    enum table_answer answer = look_up(walker, &walker->plan->states, fingerprint, &filed);

    if (situation)
        future_fetch(&situation->future, &filed);
    if (answer == TABLE_BEGUN && is_an_ancestor(walker, fingerprint)) {
        note_habits(walker, HAS_CYCLES);
        return false;
    }
    if (answer == TABLE_FINISHED)
        return false;
    if (--walker->states_left % STATES_PER_LOOK == 0 || walker->search->is_wary)
        check_limits(walker);
    if (walker->path.count == SCHEDULE_LIMIT)
        halt(walker, "some runs go on and on");
    walker->stopped |= !walker->states_left;
    return !walker->stopped;
}

static void finish(struct walker *walker, uint64_t fingerprint, const struct situation *situation)
{
    struct filed_future filed = {0};

    if (situation && !future_file(&situation->future, walker->plan->futures, &filed))
        halt(walker, out_of_room);
    else
        table_finish(&walker->plan->states, fingerprint, &filed);
}

static void visit(struct walker *walker, struct prints prints, size_t first_sleeper)
{
    struct chooser *chooser = &walker->explorer->chooser;
    struct frame frame = {prints, first_sleeper, walker->choices.count,
                          .situation = latest_situation(walker)};
    uint64_t fingerprint = mix(prints.nodes + fingerprint_shared(walker->explorer), prints.checks);

    /* A check at the end can see which node took the last step. */
    if (chooser->sees_steps && chooser_list(chooser, &walker->choices))
        fingerprint = mix(fingerprint, (uint64_t)walker->run->world.step.node);
    walker->choices.count = frame.first_choice;
    if (!claim(walker, fingerprint, frame.situation))
        return;

    bool at_rest = chooser_list(chooser, &walker->choices);

    frame.count = walker->choices.count - frame.first_choice;
    if (walker->search->is_wary && !chooser->timed && !walker->plan->news->has_stalled &&
        search_is_stalled(walker->search, walker->choices.at + frame.first_choice, frame.count))
        walker->plan->news->has_stalled = true;
    PUSH(walker->ancestors, fingerprint);
    if (!walker->plan->commuting || frame.count < 2 || !follow_free_delivery(walker, &frame))
        expand(walker, &frame, at_rest);
    walker->ancestors.count--;
    walker->choices.count = frame.first_choice;
    if (!walker->stopped)
        finish(walker, fingerprint, frame.situation);
}

bool walk_states(struct walk_plan *plan, int number, int64_t most_states)
{
    struct search *search = plan->search;
    struct walker walker = {plan,       search, search->explorer, search->explorer->run, (uint64_t)number,
                            most_states};

    checkpoint_restore(&search->stack, search->beginning, walker.run);
    walker.run->reading = &walker.reading;
    walker.explorer->chooser.hurries = plan->reductions.hurries;
    visit(&walker, node_prints_init(&walker.node_prints, walker.explorer, plan->reductions.notes_are_by_node),
          0);
    walker.run->reading = NULL;
    walker.explorer->chooser.hurries = false;
    note_habits(&walker, habits_of(&walker.explorer->chooser));
    free(walker.path.at);
    free(walker.choices.at);
    free(walker.ancestors.at);
    free(walker.sleepers.at);
    node_prints_free(&walker.node_prints);
    for (size_t i = 0; i < walker.situations.count; i++)
        free(walker.situations.at[i]);
    free(walker.situations.at);
    return !walker.stopped;
}
