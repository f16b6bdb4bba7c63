/* The reductions, on algorithms that are made up from a seed. Their checks write down all that they see,
 * since a check could fail on any of it, and a reduced walk must see all that the whole one does. */
#include "base/numbers.h"
#include "tests/support_explore.h"

enum { VALUES = 3, SIGHTS = 1 << 16 };

struct state {
    int value, fuel;
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_FIELD(struct state, value, ASYNET_INT),
                  ASYNET_FIELD(struct state, fuel, ASYNET_INT));

static uint64_t seed;
static bool seen[SIGHTS];

static struct random rule_for(const struct asynet_node *node, const struct state *state, int cause)
{
    return (struct random){
        mix(mix(seed, (uint64_t)asynet_self(node)), (uint64_t)cause * VALUES + (uint64_t)state->value)};
}

static void react(struct asynet_node *node, int cause)
{
    struct state *state = asynet_state(node);
    struct random rule = rule_for(node, state, cause);

    if (!cause)
        state->fuel = 2;
    if (random_chance(&rule, 0.5))
        state->value =
            (int)(random_chance(&rule, 0.1) ? asynet_random(node, 2) : random_below(&rule, VALUES));
    if (!state->fuel || random_chance(&rule, 0.3))
        return;
    state->fuel--;
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (asynet_can_send(node, port) && random_chance(&rule, 0.5))
            asynet_send(node, port, (int)random_below(&rule, 2), NULL);
    if (!asynet_round(node) && cause && random_chance(&rule, 0.15))
        asynet_set_timer(node, 0, ASYNET_MS);
}

/* Many of these steps commute, or do nothing, and some only seem to. */
static void gather(struct asynet_node *node, int cause)
{
    struct state *state = asynet_state(node);
    struct random habit = rule_for(node, &(struct state){0}, cause), whim = rule_for(node, state, cause + 50);
    struct random *rule = random_chance(&whim, 0.1) ? &whim : &habit;
    int before = state->value;

    state->value |= 1 << random_below(rule, 3 + (int64_t)(seed / 7 % 2));
    if (state->value == before && rule == &habit)
        return;
    if (random_chance(rule, 0.3))
        asynet_note(node, (int)random_below(rule, 2), NULL);
    if (random_chance(rule, 0.1))
        asynet_cancel_timer(node, 0);
    else if (state->value != before && random_chance(rule, 0.15))
        asynet_set_timer(node, 0, (1 + random_below(rule, 30)) * ASYNET_MS);
    if (state->value == before && state->fuel)
        return;
    state->fuel += state->value == before;
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (random_chance(rule, 0.4))
            asynet_send(node, port, (int)random_below(rule, 2), NULL);
}

static void (*behave)(struct asynet_node *node, int cause) = react;

static void start(struct asynet_node *node)
{
    behave(node, 0);
}

static void on_timer(struct asynet_node *node)
{
    behave(node, 1);
}

static void on_this(struct asynet_node *node, asynet_port from, const void *body)
{
    behave(node, 2 + 2 * from);
}

static void on_that(struct asynet_node *node, asynet_port from, const void *body)
{
    behave(node, 3 + 2 * from);
}

/* Some wake up in a round that only a node which is ahead may reach. */
static void compute(struct asynet_node *node)
{
    if (asynet_round(node) == 2 + (int)(seed % 5) && asynet_self(node) == (int)(seed % 3))
        ((struct state *)asynet_state(node))->value = VALUES;
}

static int value_of(struct asynet_run *run, asynet_id id)
{
    return ((const struct state *)asynet_state_of(run, id))->value;
}

static void see(uint64_t sight)
{
    seen[sight % SIGHTS] = true;
}

/* In a few of its states, a node's step makes the check look at another node, or along a link. */
static void look_around(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;
    struct random rule = rule_for(asynet_node(run, id), asynet_state_of(run, id), 99);
    asynet_id other = (asynet_id)random_below(&rule, asynet_nodes(run));
    uint64_t sight = random_next(&rule);

    if (random_chance(&rule, 0.1))
        sight = mix(sight, (uint64_t)value_of(run, other));
    if (random_chance(&rule, 0.1)) {
        const struct asynet_message *message = asynet_in_flight(run, other, 0);

        sight = mix(sight, message ? (uint64_t)message->type : 2);
    }
    see(sight);
}

static void look_at_two(struct asynet_run *run)
{
    see(mix((uint64_t)value_of(run, 0), (uint64_t)value_of(run, 2)));
}

static uint64_t hash_notes(struct asynet_run *run, asynet_id id, int count)
{
    const struct asynet_note *notes = asynet_notes(run, &(int){0});
    uint64_t hash = (uint64_t)id;

    for (int i = 0; i < count; i++)
        hash = notes[i].node == id ? mix(hash, (uint64_t)notes[i].type) : hash;
    return hash;
}

static int count_notes(struct asynet_run *run)
{
    int count;

    asynet_notes(run, &count);
    return count;
}

static void look_at_notes(struct asynet_run *run)
{
    for (int i = asynet_step(run)->first_note; i < count_notes(run); i++)
        see(hash_notes(run, asynet_step(run)->node, i + 1));
}

static void look_around_after_notes(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node, next = (id + 1) % asynet_nodes(run);

    if (asynet_step(run)->first_note == count_notes(run))
        return;
    see(mix(hash_notes(run, id, count_notes(run)),
            seed % 2 ? (uint64_t)value_of(run, next) : asynet_in_flight(run, next, 0) != NULL));
}

static void look_at_the_end(struct asynet_run *run)
{
    uint64_t sight = (uint64_t)asynet_sent(run);

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        sight = mix(sight, (uint64_t)value_of(run, id) + hash_notes(run, id, count_notes(run)));
    see(sight);
}

static const struct asynet_property sets_of_properties[][2] = {
    {{"end", "", NULL, look_at_the_end}},
    {{"around", "", look_around, look_at_the_end, ASYNET_ANY_ORDER}},
    {{"two", "", look_at_two, look_at_the_end, ASYNET_STATES_ONLY}},
    {{"effects", "", look_around_after_notes, look_at_the_end, ASYNET_EFFECTS_ONLY}},
    {{"notes", "", look_at_notes, look_at_the_end, ASYNET_NOTES_ONLY}},
};

static const struct asynet_message_type messages[] = {{"this", on_this}, {"that", on_that}, {0}};

static bool has_seen_all_of(const bool *sights)
{
    for (int i = 0; i < SIGHTS; i++)
        if (sights[i] && !seen[i])
            return false;
    return true;
}

/* Returns how many of the seeds' walks left out states. */
static int compare_walks(struct asynet_algorithm algorithm, const char *const *graphs, size_t count,
                         int seeds)
{
    static bool seen_by_all[SIGHTS];
    int pruned = 0;

    for (seed = 0; seed < (uint64_t)seeds; seed++) {
        const char *graph = graphs[seed / COUNT_OF(sets_of_properties) % count];

        algorithm.checks.properties = sets_of_properties[seed % COUNT_OF(sets_of_properties)];
        memset(seen, 0, sizeof seen);

        struct walk_counts whole = explore_walk(&algorithm, graph, true, false);

        memcpy(seen_by_all, seen, sizeof seen);
        memset(seen, 0, sizeof seen);

        struct walk_counts reduced = explore_walk(&algorithm, graph, true, true);

        cr_assert_eq(reduced.outcomes, whole.outcomes, "seed %d", (int)seed);
        cr_assert(has_seen_all_of(seen_by_all), "seed %d", (int)seed);
        pruned += reduced.states < whole.states;
    }
    return pruned;
}

Test(reduction, hides_nothing_from_the_checks_of_asynchronous_algorithms)
{
    static const char *const graphs[] = {"-t line:4", "-t complete:3", "-t ring:4", "-t star:4"};
    struct asynet_algorithm algorithm = {.name = "made-up",
                                         .state = &state_record,
                                         .messages = messages,
                                         .timers =
                                             (const struct asynet_timer_type[]){{"timer", on_timer}, {0}},
                                         .start = start};

    cr_assert_gt(compare_walks(algorithm, graphs, COUNT_OF(graphs), 300), 100);
}

static struct asynet_algorithm gatherer(const struct asynet_timer_type *timers)
{
    static const struct asynet_note_type notes[] = {{"one"}, {"other"}, {0}};

    behave = gather;
    return (struct asynet_algorithm){.name = "made-up",
                                     .state = &state_record,
                                     .messages = messages,
                                     .timers = timers,
                                     .notes = notes,
                                     .start = start};
}

Test(reduction, hides_nothing_where_a_node_takes_its_messages_in_any_order)
{
    static const char *const graphs[] = {"-t line:3", "-t complete:3", "-t line:4", "-t star:4"};
    struct asynet_algorithm algorithm =
        gatherer((const struct asynet_timer_type[]){{"timer", on_timer}, {0}});

    cr_assert_gt(compare_walks(algorithm, graphs, COUNT_OF(graphs), 600), 100);
}

Test(reduction, hides_no_timer_that_a_slow_chain_of_messages_lets_fire)
{
    static const char *const graphs[] = {"-t line:3 --delay 3ms", "-t complete:3 --delay 5ms",
                                         "-t line:3 --delay 2ms..9ms"};
    struct asynet_algorithm algorithm =
        gatherer((const struct asynet_timer_type[]){{"timer", on_timer, .background = true}, {0}});

    algorithm.model.timing = ASYNET_TIMEOUTS;
    cr_assert_gt(compare_walks(algorithm, graphs, COUNT_OF(graphs), 300), 30);
}

Test(reduction, hides_nothing_from_the_checks_of_algorithms_in_rounds)
{
    static const char *const graphs[] = {"-t line:3", "-t line:4"};
    struct asynet_algorithm algorithm = {.name = "made-up",
                                         .model.timing = ASYNET_ROUNDS,
                                         .state = &state_record,
                                         .messages = messages,
                                         .start = start,
                                         .compute = compute};

    cr_assert_gt(compare_walks(algorithm, graphs, COUNT_OF(graphs), 90), 30);
}

Test(reduction, ends_the_samples_of_algorithms_in_rounds)
{
    const struct asynet_algorithm *algorithm;

    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++)
        if (algorithm->model.timing >= ASYNET_ROUNDS && strcmp(algorithm->name, "gossip") != 0)
            cr_assert_eq(explore_walk(algorithm, text("-t %s", algorithm->sample), true, true).outcomes, 1,
                         "%s", algorithm->name);
}

Test(reduction, leaves_several_cores_with_the_states_and_outcomes_of_one)
{
    const char *search = "asynet explore spanning-tree --timeout 100s --json";
    json_t *one = expect(0, "%s -t grid:3x3 --no-reduction --jobs 1", search).json,
           *three = expect(0, "%s -t grid:3x3 --no-reduction --jobs 3", search).json;

    cr_assert_gt(integer(one, "states"), 20000, "too few for a second process to start");
    assert_integer(three, "exhaustive", true);
    assert_integer(three, "pruned", false);
    assert_integer(three, "states", integer(one, "states"));
    assert_integer(three, "outcomes", 192);
    assert_integer(expect(0, "%s -t complete:6 --jobs 3", search).json, "outcomes", 1296);
}

/* Each of four nodes can deliver the three messages of the others in any order. */
Test(reduction, lets_several_cores_share_what_they_learn_of_the_nodes)
{
    json_t *search = expect(0, "asynet explore reliable-multicast --timeout 100s --jobs 3 --json").json;

    cr_assert_gt(integer(search, "states"), 20000, "too few for a second process to start");
    assert_integer(search, "exhaustive", true);
    assert_integer(search, "outcomes", 6 * 6 * 6 * 6);
}

/* In these two, no random schedule has the luck to find it. */

Test(reduction, finds_a_violation_that_comes_before_its_property_ceases_to_apply)
{
    assert_text(expect(1, "asynet explore \"$DATA/withdrawn.c\" -t line:2 --timeout 100s --json").json,
                "violated", "not-early");
}

Test(reduction, sees_a_check_ask_for_the_round_of_another_node)
{
    assert_text(expect(1, "asynet explore \"$DATA/ahead.c\" -t line:3 --timeout 100s --json").json,
                "violated", "not-ahead");
}

Test(reduction, keeps_quiet_about_an_assertion_that_fails_in_no_run)
{
    struct shell search = expect(0, "asynet explore \"$DATA/unready.c\" -t complete:3 --timeout 100s --json");

    assert_integer(search.json, "exhaustive", true);
    cr_assert_str_empty(search.err);
}
