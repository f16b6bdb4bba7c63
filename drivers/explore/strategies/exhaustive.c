/* Depth first through every state, each remembered by its fingerprint.
 *
 * Steps at different nodes commute, and Godefroid's sleep sets try only one order of them: a choice that has
 * been followed sleeps in its siblings' subtrees until something happens that it does not commute with. That
 * prunes steps but no state, so every invariant still sees every state. (A user's invariant may speak of the
 * step as well, and so gets every step.) A state remembers which of its
 * choices slept, in case it is reached again with fewer asleep. */
#include <stdlib.h>
#include <string.h>

#include "drivers/explore/fingerprint.h"
#include "drivers/explore/search.h"
#include "engine/world/state.h"

enum { MASK_BITS = 32, STATES_PER_LOOK = 1024, FIRST_SLOTS = 1024 };

struct __attribute__((packed, aligned(4))) slot {
    uint64_t fingerprint; /* 0 in an empty one */
    uint32_t asleep;      /* a bit for each of the state's first choices */
};

struct table {
    struct slot *slots;
    size_t count, capacity;
};

struct sleeper {
    uint64_t key; /* of the choice */
    asynet_id node;
    bool visible; /* the checks noticed it */
};

/* The parts of a fingerprint that a step updates. */
struct prints {
    uint64_t nodes, notes, checks;
};

struct walker {
    struct search *search;
    struct explorer *explorer;
    struct asynet_run *run;
    struct table states, outcomes;
    choice_list path, choices; /* the choices of every state on the path, end to end */
    VECTOR(struct sleeper) sleepers;
    uint64_t *node_prints;
    bool stopped, has_drawn; /* the latter, when the walk began */
    bool has_stalled;        /* from some state, no run comes to rest */
};

static struct slot *slot_for(const struct table *table, uint64_t fingerprint)
{
    for (size_t at = fingerprint >> 8;; at++) {
        struct slot *slot = &table->slots[at & (table->capacity - 1)];

        if (!slot->fingerprint || slot->fingerprint == fingerprint)
            return slot;
    }
}

static struct slot *table_find(struct table *table, uint64_t fingerprint, bool *fresh)
{
    if (4 * table->count >= 3 * table->capacity) {
        struct table larger = {.count = table->count,
                               .capacity = table->capacity ? 2 * table->capacity : FIRST_SLOTS};

        larger.slots = allocate(larger.capacity, sizeof *larger.slots);
        for (size_t i = 0; i < table->capacity; i++)
            if (table->slots[i].fingerprint)
                *slot_for(&larger, table->slots[i].fingerprint) = table->slots[i];
        free(table->slots);
        *table = larger;
    }

    struct slot *slot = slot_for(table, fingerprint | 1);

    *fresh = !slot->fingerprint;
    table->count += *fresh;
    slot->fingerprint = fingerprint | 1;
    return slot;
}

static void stop(struct walker *walker, const char *why)
{
    walker->stopped = true;
    walker->search->shortfall = why;
}

static void check_limits(struct walker *walker)
{
    struct search *search = walker->search;
    size_t slots = walker->states.capacity + walker->outcomes.capacity;

    search->table_bytes = slots * sizeof(struct slot);
    if (!search_goes_on(search))
        stop(walker, search->is_full ? "the states outgrew --memory" : "the time ran out");
    /* While a table doubles, the old one is there too. */
    else if (search->stack.capacity +
                 search->table_bytes *
                     (4 * (walker->states.count + STATES_PER_LOOK) >= 3 * walker->states.capacity ? 3 : 1) >
             search->memory_bytes)
        stop(walker, "the states outgrew --memory");
}

static void refresh_nodes(struct walker *walker, const struct choice *choice, struct prints *prints)
{
    bool all = choice->node == ASYNET_NO_NODE;

    for (asynet_id node = all ? 0 : choice->node; node < (all ? asynet_nodes(walker->run) : choice->node + 1);
         node++) {
        prints->nodes -= walker->node_prints[node];
        prints->nodes += walker->node_prints[node] =
            world_hash_node(&walker->run->world, node, explorer_sight(walker->explorer));
    }
}

static bool can_sleep(const struct explorer *explorer, const struct choice *choice)
{
    /* A timer moves the clock, and with reordering a message's position is no name for it. A restart empties
     * the links of other nodes. */
    return explorer->chooser.reduces && !explorer->has_own_invariants && !explorer->chooser.sees_steps &&
           choice->node != ASYNET_NO_NODE && choice->kind != CHOOSE_RESTART && !choice->position &&
           !explorer->chooser.may_wait && !explorer->chooser.reads_clocks &&
           !explorer->chooser.awaits_settling && !(choice->kind == CHOOSE_TIMER && explorer->chooser.timed);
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

/* A state that is being expanded. */
struct frame {
    struct prints prints;
    size_t first_sleeper;
    struct checkpoint checkpoint;
    bool dirty; /* the run has left the checkpoint */
};

static bool visit(struct walker *walker, struct prints prints, size_t first_sleeper);

/* Returns whether the checks noticed the step. */
static bool descend(struct walker *walker, const struct frame *frame, const struct choice *choice,
                    size_t notes, bool *rests)
{
    const struct world *world = &walker->run->world;
    struct prints prints = frame->prints;
    size_t first_sleeper = walker->sleepers.count;
    uint64_t *before = choice->node == ASYNET_NO_NODE
                           ? duplicate(walker->node_prints, (size_t)asynet_nodes(walker->run), sizeof *before)
                           : NULL;
    uint64_t own = before ? 0 : walker->node_prints[choice->node];

    refresh_nodes(walker, choice, &prints);
    for (; notes < world->notes.count; notes++)
        prints.notes = world_hash_note(world, &world->notes.at[notes], prints.notes);
    prints.checks = fingerprint_checks(walker->explorer, prints.notes);

    bool visible = prints.checks != frame->prints.checks;
    bool commutes =
        can_sleep(walker->explorer, choice) && choice->kind != CHOOSE_CRASH && !choice->crash_after;

    for (size_t i = frame->first_sleeper; commutes && i < first_sleeper; i++) {
        struct sleeper sleeper = walker->sleepers.at[i];

        if (sleeper.node != choice->node && !(visible && sleeper.visible))
            PUSH(walker->sleepers, sleeper);
    }
    *rests |= visit(walker, prints, first_sleeper);
    walker->sleepers.count = first_sleeper;
    if (before)
        memcpy(walker->node_prints, before, (size_t)asynet_nodes(walker->run) * sizeof *before);
    else
        walker->node_prints[choice->node] = own;
    free(before);
    return visible;
}

static void go_back(struct walker *walker, struct frame *frame)
{
    if (frame->dirty)
        checkpoint_restore(&walker->search->stack, frame->checkpoint, walker->run);
    frame->dirty = true;
}

static void follow(struct walker *walker, struct frame *frame, struct choice choice)
{
    struct explorer *explorer = walker->explorer;
    struct sleeper sleeper = {choice_key(&choice), choice.node};
    uint8_t options[CHOSEN_DRAWS];
    int draws = 0, sends = 0;
    bool rests = false;

    do {
        go_back(walker, frame);

        size_t notes = walker->run->world.notes.count;
        bool may_crash = chooser_crashes_left(&explorer->chooser), met = explorer_take(explorer, &choice);

        if (!choice.crash_after) {
            memcpy(options, explorer->chooser.draw_options, sizeof options);
            draws = explorer->chooser.draws;
            sends = may_crash ? explorer->chooser.sends : 0;
        }
        PUSH(walker->path, choice);
        if (met)
            search_report(walker->search, &walker->path);
        else
            sleeper.visible |= descend(walker, frame, &choice, notes, &rests);
        walker->path.count--;
        walker->stopped |= walker->search->board->over || explorer->chooser.has_drawn != walker->has_drawn;
    } while (!walker->stopped && next_variant(&choice, options, draws, sends));
    /* A run that has come to rest takes no further step, so the other order is not covered. */
    if (!rests && can_sleep(explorer, &choice))
        PUSH(walker->sleepers, sleeper);
}

static uint32_t sleeping_choices(const struct walker *walker, size_t first_choice, size_t first_sleeper)
{
    uint32_t asleep = 0;

    /* A short key rules out most pairs. */
    uint64_t keys = 0;

    for (size_t i = first_sleeper; i < walker->sleepers.count; i++)
        keys |= UINT64_C(1) << walker->sleepers.at[i].key % 64;
    for (size_t at = 0; keys && at < walker->choices.count - first_choice && at < MASK_BITS; at++) {
        uint64_t key = choice_key(&walker->choices.at[first_choice + at]);

        for (size_t i = first_sleeper; keys >> key % 64 & 1 && i < walker->sleepers.count; i++)
            asleep |= (uint32_t)(walker->sleepers.at[i].key == key) << at;
    }
    return asleep;
}

static void expand(struct walker *walker, struct frame *frame, size_t first_choice, uint32_t wanted,
                   bool fresh, bool at_rest)
{
    size_t count = walker->choices.count - first_choice;
    bool is_new;

    /* With one way to go on, there is no coming back. */
    if (!at_rest && count <= MASK_BITS && !(wanted & (wanted - 1)) &&
        !chooser_has_budget(&walker->explorer->chooser) && !walker->explorer->chooser.has_drawn) {
        follow(walker, frame, walker->choices.at[first_choice + (size_t)__builtin_ctz(wanted)]);
        return;
    }
    frame->checkpoint = checkpoint_save(&walker->search->stack, walker->run);
    if (fresh && at_rest) {
        frame->dirty = true;
        table_find(&walker->outcomes, fingerprint_outcome(walker->run), &is_new);
        search_judge(walker->search, &walker->path);
        walker->stopped |= walker->search->board->over;
    }
    for (size_t i = 0; i < count && !walker->stopped; i++)
        if (i < MASK_BITS ? wanted >> i & 1 : fresh)
            follow(walker, frame, walker->choices.at[first_choice + i]);
    checkpoint_drop(&walker->search->stack, frame->checkpoint, walker->run->world.setup);
}

/* Returns whether the state is at rest, or would be but for a restart that is owed. */
static bool visit(struct walker *walker, struct prints prints, size_t first_sleeper)
{
    uint64_t fingerprint = mix(prints.nodes + fingerprint_shared(walker->explorer), prints.checks);
    size_t first_choice = walker->choices.count;

    if (walker->states.slots)
        __builtin_prefetch(&walker->states.slots[fingerprint >> 8 & (walker->states.capacity - 1)]);

    bool at_rest = chooser_list(&walker->explorer->chooser, &walker->choices), fresh;
    size_t count = walker->choices.count - first_choice;

    /* A check at the end can see which node took the last step. */
    if (at_rest && walker->explorer->chooser.sees_steps)
        fingerprint = mix(fingerprint, (uint64_t)walker->run->world.step.node);

    uint32_t asleep = sleeping_choices(walker, first_choice, first_sleeper);
    struct slot *slot = table_find(&walker->states, fingerprint, &fresh);
    uint32_t wanted = (fresh ? count < MASK_BITS ? (1U << count) - 1 : UINT32_MAX : slot->asleep) & ~asleep;

    slot->asleep = fresh ? asleep : slot->asleep & asleep;
    if (fresh && (++walker->search->states % STATES_PER_LOOK == 0 || walker->search->is_wary))
        check_limits(walker);
    if (fresh && walker->search->is_wary && !walker->stopped && !walker->has_stalled &&
        !walker->explorer->chooser.timed)
        walker->has_stalled = search_is_stalled(walker->search, walker->choices.at + first_choice, count);
    if (walker->path.count == SCHEDULE_LIMIT)
        stop(walker, "some runs go on and on");
    if (!walker->stopped && (wanted || (fresh && (at_rest || count > MASK_BITS))))
        expand(walker, &(struct frame){prints, first_sleeper}, first_choice, wanted, fresh, at_rest);
    walker->choices.count = first_choice;
    return at_rest || choice_is_node_fault(&walker->choices.at[first_choice]);
}

/* Why a walk that came to its end is still no proof, or NULL. */
static const char *find_shortfall(const struct walker *walker)
{
    struct search *search = walker->search;
    const struct explorer *explorer = walker->explorer;

    if (explorer_blind_spot(explorer))
        return explorer_blind_spot(explorer);
    if (explorer->chooser.sampled)
        return "some random draws or lies have too many values to try all";
    if (explorer->chooser.reads_clocks)
        return "the algorithm reads clocks, and not every reading can be tried";
    if (walker->has_stalled || !walker->outcomes.count)
        return "some runs never come to rest, so their ends were not checked";
    if (coverage_count(&search->coverage, &explorer->goal, COVERED_UNDECIDED))
        return "a property was undecided in some runs";
    if (!explorer->chooser.timed && (explorer->has_own_checks || explorer->seeks_fact) &&
        search_depends_on_time(search))
        return "a check reads the time, and not every delay can be tried";
    return NULL;
}

static void walk(struct search *search)
{
    struct explorer *explorer = search->explorer;
    struct walker walker = {search, explorer, explorer->run,
                            .node_prints =
                                allocate((size_t)asynet_nodes(explorer->run), sizeof *walker.node_prints)};
    struct prints prints = {0};
    int64_t began_us = monotonic_us();

    walker.has_drawn = explorer->chooser.has_drawn;
    search->states = 0;
    checkpoint_restore(&search->stack, search->beginning, explorer->run);
    refresh_nodes(&walker, &(struct choice){.node = ASYNET_NO_NODE}, &prints);
    visit(&walker, prints, 0);
    search->is_walked = !walker.stopped;
    if (!walker.stopped)
        search->shortfall = find_shortfall(&walker);
    search->exhaustive = !walker.stopped && !search->shortfall;
    search->outcomes = (int64_t)walker.outcomes.count;
    search->exhaustive_us = monotonic_us() - began_us;
    search->table_bytes = (walker.states.capacity + walker.outcomes.capacity) * sizeof(struct slot);
    free(walker.states.slots);
    free(walker.outcomes.slots);
    free(walker.path.at);
    free(walker.choices.at);
    free(walker.sleepers.at);
    free(walker.node_prints);
}

static int count_habits(const struct explorer *explorer)
{
    return explorer->chooser.reads_clocks + explorer->chooser.has_drawn + explorer->chooser.awaits_settling;
}

/* A walk cuts corners for an algorithm that has not been seen to draw or to depend on time, and begins again
 * if it is. */
void search_exhaustively(struct search *search)
{
    for (int known = -1; known < count_habits(search->explorer); walk(search))
        known = count_habits(search->explorer);
}
