/* Crashes carry over exactly, as "after N sends". Restarts come at random times. If one message came twice,
 * all do. Delays are guessed, first from the schedule and then at random, tried in the simulator, and then
 * made as plain as they can be. */
#include "cli/explore/recipe.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "cli/run/configure.h"
#include "drivers/sim/simulator.h"

enum {
    PLAIN_US = 20000,
    STEP_US = 50000,
    NOISE_US = 10000,
    TRIALS = 24,
    GUESSES = 3000,
    GUESSING_US = 1500000,
    TIDYING_US = 1500000,
    LONGEST_RUN_US = 30000000
};

struct cook {
    const struct arguments *arguments;
    const struct explorer *explorer;
    const struct account *account;
    const struct setup *setup;
    struct arena arena;
    int64_t *delays_us; /* per arc; for timed algorithms, 0 keeps the user's */
    uint64_t seed;
    int64_t hold_us;
    int64_t *restarts_us; /* for each that was chosen, from 1, after a 0 */
    VECTOR(const char *) faults;
};

static bool is_replaced(const struct cook *cook, enum option option)
{
    if (option == OPTION_DUPLICATE)
        return true;
    if (option == OPTION_DELAY || option == OPTION_LINK)
        return !cook->explorer->chooser.timed;
    return !(option_specs[option].groups & (GROUP_GRAPH | GROUP_RUN)) || option == OPTION_NET ||
           option == OPTION_UNTIL;
}

static const char *spell_arc(struct cook *cook, int32_t arc)
{
    const struct topology *topology = &cook->setup->topology;

    return arena_format(&cook->arena, "%s-%s",
                        topology_spell_node(topology, topology_tail(topology, arc), &cook->arena),
                        topology_spell_node(topology, topology->head[arc], &cook->arena));
}

static void add(struct arguments *arguments, enum option option, const char *value)
{
    PUSH(arguments->options, (struct argument){option, value});
}

/* Of a --link whose other settings are replaced: the weight belongs to the problem, and not to the schedule.
 */
static void keep_weight(struct cook *cook, const char *link, struct arguments *composed)
{
    struct link_change change;
    struct failure failure;
    double weight;

    if (link_option_parse(&change, &weight, &cook->setup->topology, link, &failure) && !isnan(weight))
        add(composed, OPTION_LINK,
            arena_format(&cook->arena, "%s:weight=%.15g%s", spell_arc(cook, change.arc), weight,
                         change.oneway ? ",oneway" : ""));
}

static struct arguments compose(struct cook *cook)
{
    struct arguments composed = {0};
    int64_t plain_us = cook->explorer->chooser.timed ? 0 : PLAIN_US;

    for (size_t i = 0; i < cook->arguments->options.count; i++)
        if (!is_replaced(cook, cook->arguments->options.at[i].option))
            PUSH(composed.options, cook->arguments->options.at[i]);
        else if (cook->arguments->options.at[i].option == OPTION_LINK)
            keep_weight(cook, cook->arguments->options.at[i].value, &composed);
    if (cook->account->has_copies)
        add(&composed, OPTION_DUPLICATE, "100%");
    if (cook->seed != 1)
        add(&composed, OPTION_SEED, arena_format(&cook->arena, "%" PRIu64, cook->seed));
    if (plain_us)
        add(&composed, OPTION_DELAY, arena_format(&cook->arena, "%s", spell_duration(plain_us).text));
    for (int32_t arc = 0; arc < cook->setup->links.arc_count; arc++) {
        int32_t back = cook->setup->topology.reverse[arc];
        bool both = cook->delays_us[arc] == cook->delays_us[back];

        if (cook->delays_us[arc] != plain_us && (!both || arc < back))
            add(&composed, OPTION_LINK,
                arena_format(&cook->arena, "%s:delay=%s%s", spell_arc(cook, arc),
                             spell_duration(cook->delays_us[arc]).text, both ? "" : ",oneway"));
    }
    for (size_t i = 0; i < cook->faults.count; i++)
        add(&composed, OPTION_AT, cook->faults.at[i]);
    return composed;
}

/* Noise from `trial` makes each link a little slower; trial 0 has none. */
static bool simulate_once(struct cook *cook, uint64_t trial, struct listener listener)
{
    struct arguments arguments = compose(cook);
    struct setup setup = {0};
    struct asynet_run run = {0};
    struct failure failure;
    struct random random = {trial};
    const char *property;

    add(&arguments, OPTION_NET, "sim");
    add(&arguments, OPTION_TIMEOUT, "200ms");

    bool ready = configure_run(&setup, cook->setup->algorithm, &arguments, &failure) &&
                 setup.links.arc_count == cook->setup->links.arc_count;

    for (int32_t arc = 0; ready && trial && arc < setup.links.arc_count; arc++)
        setup.links.delay_us[arc] += (int32_t)random_below(&random, NOISE_US);
    ready = ready && run_init(&run, &setup, &failure);
    run.skips_report = true;
    if (ready && listener.hear)
        world_add_listener(&run.world, listener);
    ready = ready && simulate(&run) && asynet_elapsed(&run) < LONGEST_RUN_US;
    if (ready)
        run_conclude(&run);

    bool met = ready && goal_is_met(&cook->explorer->goal, &run, &property);

    run_free(&run);
    setup_free(&setup);
    arguments_free(&arguments);
    return met;
}

struct timing {
    const struct sent_message *mishap;
    int seen;
    int64_t previous_us,
        own_us; /* when the message before it left, unless that is caught too, and when it did */
};

static void time_sends(void *context, const struct event *event)
{
    struct timing *timing = context;
    const struct message *message = event->message;

    if (event->kind != EVENT_SEND || message->arc != timing->mishap->arc ||
        message->view.type != timing->mishap->type)
        return;
    if (timing->seen < timing->mishap->ordinal && !message->dropped && !message->hold_us)
        timing->previous_us = message->sent_us;
    if (timing->seen++ == timing->mishap->ordinal)
        timing->own_us = message->sent_us;
}

static bool is_planned(const struct cook *cook, asynet_id node)
{
    for (size_t i = 0; i < cook->setup->faults.count; i++)
        if (cook->setup->faults.at[i].kind->kills && cook->setup->faults.at[i].node == node)
            return true;
    return false;
}

/* A crash counts its sends from the node's latest restart. One between steps is left to its own restart. */
static void plan_crashes(struct cook *cook)
{
    int *births = arena_allocate(&cook->arena, (size_t)cook->setup->topology.node_count, sizeof *births);

    for (size_t i = 0; i < cook->account->crashes.count; i++) {
        const struct crash *crash = &cook->account->crashes.at[i];
        const char *node = topology_spell_node(&cook->setup->topology, crash->node, &cook->arena);
        const char *after = crash->sends ? arena_format(&cook->arena, " after %" PRId64 " send%s",
                                                        crash->sends, crash->sends > 1 ? "s" : "")
                                         : "";

        if ((!crash->restart || crash->is_in_step) && !is_planned(cook, crash->node))
            PUSH(cook->faults,
                 arena_format(&cook->arena, "%s crash %s%s",
                              spell_duration(cook->restarts_us[births[crash->node]]).text, node, after));
        if (crash->restart)
            PUSH(cook->faults, arena_format(&cook->arena, "%s restart %s",
                                            spell_duration(cook->restarts_us[crash->restart]).text, node));
        births[crash->node] = crash->restart;
    }
}

/* A drop or a hold catches the next message of a type, so it is planned between that one and the one before.
 */
static bool plan_faults(struct cook *cook)
{
    const struct account *account = cook->account;

    cook->faults.count = 0;
    plan_crashes(cook);
    for (size_t i = 0; i < account->mishaps.count; i++) {
        struct timing timing = {&account->mishaps.at[i], .previous_us = -1, .own_us = -1};
        const struct sent_message *mishap = timing.mishap;

        simulate_once(cook, 0, (struct listener){time_sends, &timing});
        if (timing.own_us <= timing.previous_us)
            return false;
        PUSH(cook->faults,
             arena_format(
                 &cook->arena, "%s %s %s %s%s%s",
                 spell_duration(timing.previous_us < 0 ? 0 : (timing.previous_us + timing.own_us) / 2).text,
                 mishap->lost ? "drop" : "hold", spell_arc(cook, mishap->arc),
                 mishap->lost ? "" : spell_duration(cook->hold_us).text, mishap->lost ? "" : " ",
                 cook->setup->messages[mishap->type].name));
    }
    return true;
}

static bool works(struct cook *cook)
{
    arena_reset(&cook->arena);

    bool met = plan_faults(cook);

    for (uint64_t trial = 0; met && trial <= TRIALS; trial++)
        met = simulate_once(cook, trial, (struct listener){0});
    return met;
}

static void guess(struct cook *cook, int number)
{
    struct random random = {(uint64_t)number};
    bool timed = cook->explorer->chooser.timed;
    double share = random_fraction(&random);

    cook->hold_us = STEP_US << (number < 2 ? 3 : random_below(&random, 6));
    cook->seed = cook->setup->seed + (cook->account->drew && number % 2 == 0 ? (uint64_t)number / 2 : 0);
    for (int i = 1; i <= cook->account->restarts; i++)
        cook->restarts_us[i] =
            cook->restarts_us[i - 1] + NOISE_US * (1 + random_below(&random, 4 << random_below(&random, 7)));
    for (int32_t arc = 0; arc < cook->setup->links.arc_count; arc++) {
        int64_t *delay_us = &cook->delays_us[arc];

        if (timed)
            *delay_us = number && random_chance(&random, share) ? MILLISECOND : 0;
        else if (number == 1)
            *delay_us = STEP_US * (cook->account->lags[arc] ? cook->account->lags[arc]
                                                            : cook->account->run->world.step.number);
        else
            *delay_us =
                number && random_chance(&random, share) ? STEP_US << random_below(&random, 6) : PLAIN_US;
    }
}

static bool try_delays(struct cook *cook, int32_t arc, int64_t out_us, int64_t back_us)
{
    int64_t *out = &cook->delays_us[arc], *back = &cook->delays_us[cook->setup->topology.reverse[arc]],
            before[] = {*out, *back};

    if (*out == out_us && *back == back_us)
        return false;
    *out = out_us;
    *back = back_us;
    if (works(cook))
        return true;
    *out = before[0];
    *back = before[1];
    return false;
}

static void tidy(struct cook *cook)
{
    int64_t plain_us = cook->explorer->chooser.timed ? 0 : PLAIN_US,
            deadline_us = monotonic_us() + TIDYING_US;
    const int32_t *reverse = cook->setup->topology.reverse;

    for (bool changed = true; changed;) {
        changed = false;
        for (int32_t arc = 0; arc < cook->setup->links.arc_count && monotonic_us() < deadline_us; arc++)
            changed |= try_delays(cook, arc, plain_us, plain_us) ||
                       (cook->delays_us[arc] != plain_us &&
                        try_delays(cook, arc, cook->delays_us[arc], cook->delays_us[arc])) ||
                       (cook->delays_us[arc] != cook->delays_us[reverse[arc]] &&
                        try_delays(cook, arc, plain_us, cook->delays_us[reverse[arc]]));
    }
    arena_reset(&cook->arena);
    plan_faults(cook);
}

json_t *recipe_find(const struct arguments *arguments, const struct explorer *explorer,
                    const struct account *account)
{
    const struct setup *setup = explorer->run->world.setup;
    struct cook cook = {arguments,
                        explorer,
                        account,
                        setup,
                        .delays_us = allocate((size_t)setup->links.arc_count, sizeof *cook.delays_us),
                        .restarts_us = allocate((size_t)account->restarts + 1, sizeof *cook.restarts_us)};
    int64_t deadline_us = monotonic_us() + GUESSING_US;
    json_t *words = NULL;

    for (int number = 0; !words && number < GUESSES && (number < 2 || monotonic_us() < deadline_us);
         number++) {
        guess(&cook, number);
        if (works(&cook))
            words = json_pack("[sss]", "asynet", "run", arguments->words.at[0]);
    }
    if (words) {
        tidy(&cook);

        struct arguments composed = compose(&cook);

        for (size_t i = 0; i < composed.options.count; i++)
            command_add(words, composed.options.at[i].option, composed.options.at[i].value);
        arguments_free(&composed);
    }
    arena_free(&cook.arena);
    free(cook.delays_us);
    free(cook.restarts_us);
    free(cook.faults.at);
    return words;
}
