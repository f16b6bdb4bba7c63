/* The one list of the world's state leaves nothing out. */
#include <wordexp.h>
#include <xxhash.h>

#include "cli/run/configure.h"
#include "drivers/sim/chooser.h"
#include "engine/node/layers/rounds.h"
#include "engine/node/layers/snapshot.h"
#include "engine/run/checkpoint.h"
#include "engine/values/value_json.h"
#include "engine/world/flight.h"
#include "engine/world/state.h"
#include "tests/support.h"

struct subject {
    struct setup setup;
    struct asynet_run run;
    struct chooser chooser;
    struct failure failure;
    struct arguments arguments;
    wordexp_t words;
};

/* Between them they use every layer, timers, notes, causal pasts, faults and the raw channel. */
static const char *const scenarios[][2] = {
    {"spanning-tree", "-t complete:3"},
    {"spanning-tree", "-t ring:3 --channel raw --loss 10% --reorder 10%"},
    {"sync-bfs", "-t ring:3 --snapshot 1ms"},
    {"async-bfs", "-t ring:3 --snapshot 1ms --at '2ms restart 1'"},
    {"causal-multicast", "-t complete:3 --set senders=0,1"},
    {"ricart-agrawala", "-t complete:2"},
    {"bully", "-t complete:3 --delay 10ms --at '15ms partition 0' --at '50ms heal'"},
};

static void open_subject(struct subject *subject, const char *const *scenario)
{
    struct failure *failure = &subject->failure;

    cr_assert_eq(wordexp(text("--net sim %s", scenario[1]), &subject->words, WRDE_NOCMD), 0);
    subject->setup.explored = true;
    cr_assert(arguments_parse(&subject->arguments, subject->words.we_wordv, GROUPS_OF_A_RUN, failure) &&
                  configure_run(&subject->setup, find_algorithm(scenario[0], failure), &subject->arguments,
                                failure) &&
                  run_init(&subject->run, &subject->setup, failure) &&
                  chooser_init(&subject->chooser, &subject->run,
                               (struct fault_budget){1, !setup_has_rounds(&subject->setup)}, false),
              "%s", failure->text);
}

static void close_subject(struct subject *subject)
{
    run_free(&subject->run);
    setup_free(&subject->setup);
    arguments_free(&subject->arguments);
    wordfree(&subject->words);
}

/* False at rest. Crashes and restarts, which are listed last, are made rare. */
static bool step_at_random(struct subject *subject, struct random *random)
{
    choice_list choices = {0};
    bool goes_on = !chooser_list(&subject->chooser, &choices);

    while (goes_on && choices.count > 1 && choice_is_node_fault(&choices.at[choices.count - 1]) &&
           random_below(random, 30))
        choices.count--;
    goes_on =
        goes_on && chooser_take(&subject->chooser, &choices.at[random_below(random, (int64_t)choices.count)]);
    free(choices.at);
    return goes_on;
}

struct coverage {
    const char *object;
    size_t size;
    char unlisted[sizeof(struct world)];
};

static void cross_off(void *context, const struct surveyed_member *member)
{
    struct coverage *coverage = context;
    size_t offset = (uintptr_t)member->member - (uintptr_t)coverage->object;

    if (offset < coverage->size)
        memset(coverage->unlisted + offset, 0, member->member_size);
}

/* Returns the offset of the first byte that is in a member and not in the list, or -1. */
static long find_unlisted(const struct world *world, const void *object, const void *members, size_t size)
{
    struct coverage coverage = {object, size};

    memcpy(coverage.unlisted, members, size);
    world_survey(world, (struct sight){0}, cross_off, &coverage);
    for (size_t offset = 0; offset < size; offset++)
        if (coverage.unlisted[offset])
            return (long)offset;
    return -1;
}

#if __has_builtin(__builtin_clear_padding)
#define CLEAR_PADDING(object) __builtin_clear_padding(object)
#else
#define CLEAR_PADDING(object) cr_skip_test("this compiler cannot tell padding from members")
#endif

#define EXPECT_LISTED(world, type, object)                                                            \
    do {                                                                                              \
        type members;                                                                                 \
        memset(&members, 0xff, sizeof members);                                                       \
        CLEAR_PADDING(&members);                                                                      \
        long offset = find_unlisted(world, object, &members, sizeof members);                         \
        cr_expect_eq(offset, -1,                                                                      \
                     "the member at byte %ld of " #type " is not listed, as in engine/world/state.c", \
                     offset);                                                                         \
    } while (0)

Test(state, every_member_is_in_the_list)
{
    struct subject subject = {0};
    struct random random = {1};

    open_subject(&subject, scenarios[2]);
    subject.chooser.budget = (struct fault_budget){0};
    while (!asynet_cut_of(&subject.run, 0))
        cr_assert(step_at_random(&subject, &random));
    EXPECT_LISTED(&subject.run.world, struct world, &subject.run.world);
    EXPECT_LISTED(&subject.run.world, struct asynet_node, asynet_node(&subject.run, 0));
    EXPECT_LISTED(&subject.run.world, struct health, world_conditions(&subject.run.world)->health);
    EXPECT_LISTED(&subject.run.world, struct rounds, rounds_of(asynet_node(&subject.run, 0)));
    EXPECT_LISTED(&subject.run.world, struct snapshot, snapshot_of(asynet_node(&subject.run, 0)));
    close_subject(&subject);
}

/* A digest for each member, by name, of those whose role is among `roles`. */
struct portrait {
    unsigned roles;
    json_t *members;
};

static void add_bytes(json_t *members, const char *name, const void *bytes, size_t size)
{
    uint64_t hash = XXH3_64bits_withSeed(size ? bytes : "", size, (uint64_t)integer_at(members, name));

    json_object_set_new(members, name, json_integer((json_int_t)hash));
}

static void portray_member(void *context, const struct surveyed_member *member)
{
    struct portrait *portrait = context;

    if (portrait->roles & 1U << member->role && strcmp(member->name, "world->step") != 0)
        add_bytes(portrait->members, member->name, member->contents, member->contents_size);
}

/* What is walked by hand is looked at in other ways than the walk's. */
static json_t *portray(const struct asynet_run *run, struct sight sight, unsigned roles)
{
    const struct world *world = &run->world;
    const struct setup *setup = world->setup;
    struct portrait portrait = {roles, json_object()};
    json_t *parts = json_array();

    world_survey(world, sight, portray_member, &portrait);
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct asynet_cut *cut = asynet_cut_of(run, id);
        const struct rounds *rounds = rounds_of(world_node(world, id));

        json_array_append_new(
            parts, value_to_json(setup->algorithm->state, asynet_state_of(run, id), &setup->topology, id));
        json_array_append_new(parts, json_integer(rounds ? (json_int_t)rounds->inbox.count : 0));
        if (cut)
            json_array_append_new(
                parts,
                json_pack("[oi]", value_to_json(setup->algorithm->state, cut->state, &setup->topology, id),
                          cut->message_count));
        for (int timer = 0; timer < setup->timer_count; timer++)
            json_array_append_new(parts, json_boolean(world_deadline(world, id, timer) != NEVER));
    }
    for (int32_t arc = 0; arc < setup->links.arc_count; arc++)
        for (const struct message *message = world->oldest[arc]; message;
             message = world_next_in_flight(world, message))
            json_array_append_new(parts, json_pack("[iI]", arc, (json_int_t)message_hash(setup, message)));
    json_array_append_new(parts, json_integer((json_int_t)world->notes.count));
    json_object_set_new(portrait.members, "nodes, messages and notes", parts);
    return portrait.members;
}

static void expect_alike(json_t *a, const json_t *b, const char *const *scenario, const char *how)
{
    const char *name;
    json_t *value;

    json_object_foreach (a, name, value)
        if (!json_equal(value, json_object_get(b, name)))
            cr_assert_fail("%s %s: %s %s", scenario[0], scenario[1], name, how);
}

Test(state, going_back_restores_every_member)
{
    const unsigned copied = 1U << KEY | 1U << IMPLIED | 1U << UNSEEN;

    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        struct subject subject = {0};
        struct walk_stack stack = {0};
        struct random random = {i};
        int steps = 0;

        open_subject(&subject, scenarios[i]);
        do {
            json_t *before = portray(&subject.run, (struct sight){0}, copied), *after;
            struct checkpoint checkpoint = checkpoint_save(&stack, &subject.run);

            for (int ahead = 0; ahead < 20 && step_at_random(&subject, &random); ahead++)
                continue;
            checkpoint_restore(&stack, checkpoint, &subject.run);
            checkpoint_drop(&stack, checkpoint, &subject.setup);
            expect_alike(before, after = portray(&subject.run, (struct sight){0}, copied), scenarios[i],
                         "was not restored");
            json_decref(before);
            json_decref(after);
        } while (step_at_random(&subject, &random) && ++steps < 100);
        cr_assert_gt(steps, 3);
        checkpoints_free(&stack, &subject.setup);
        close_subject(&subject);
    }
}

static uint64_t hash_world(const struct world *world, struct sight sight)
{
    uint64_t hash = world_hash_shared(world, sight);

    for (asynet_id id = 0; id < world->setup->topology.node_count; id++)
        hash = mix(hash, world_hash_node(world, id, sight));
    for (size_t i = 0; i < world->notes.count; i++)
        hash = world_hash_note(world, &world->notes.at[i], hash);
    return hash;
}

/* A sum over all that can happen next, without a crash in the middle of a step. */
static json_int_t hash_futures(struct subject *subject, struct walk_stack *stack, struct sight sight)
{
    struct checkpoint here = checkpoint_save(stack, &subject->run);
    choice_list choices = {0};
    uint64_t sum = 0;

    chooser_list(&subject->chooser, &choices);
    for (size_t i = 0; i < choices.count; i++) {
        chooser_take(&subject->chooser, &choices.at[i]);
        sum += hash_world(&subject->run.world, sight);
        checkpoint_restore(stack, here, &subject->run);
    }
    checkpoint_drop(stack, here, &subject->setup);
    free(choices.at);
    return (json_int_t)sum;
}

Test(state, worlds_with_one_hash_look_alike_and_have_the_same_futures)
{
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        struct subject subject = {0};
        struct walk_stack stack = {0};
        struct random random = {i};
        json_t *seen = json_object();
        int meetings = 0;

        open_subject(&subject, scenarios[i]);

        struct checkpoint beginning = checkpoint_save(&stack, &subject.run);
        struct sight sight = {subject.chooser.timed, subject.chooser.timed};

        for (int walk = 0; walk < 60; walk++, checkpoint_restore(&stack, beginning, &subject.run))
            for (int step = 0; step < 40 && step_at_random(&subject, &random); step++) {
                json_t *portrait = portray(&subject.run, sight, 1U << KEY | 1U << IMPLIED);
                char hash[24];

                json_object_set_new(portrait, "something that the next step depends on",
                                    json_integer(hash_futures(&subject, &stack, sight)));
                snprintf(hash, sizeof hash, "%llx",
                         (unsigned long long)hash_world(&subject.run.world, sight));
                if (json_object_get(seen, hash)) {
                    expect_alike(portrait, json_object_get(seen, hash), scenarios[i],
                                 "is left out of the hash");
                    meetings++;
                }
                json_object_set_new(seen, hash, portrait);
            }
        cr_assert_gt(meetings, 100);
        json_decref(seen);
        checkpoints_free(&stack, &subject.setup);
        close_subject(&subject);
    }
}
