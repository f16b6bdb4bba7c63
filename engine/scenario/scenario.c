#include "engine/scenario/scenario.h"

#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "engine/scenario/faults/node_faults.h"
#include "engine/scenario/identities.h"

static bool parse_span(const char *text, int64_t *span_us, struct failure *failure)
{
    return parse_duration(text, span_us, failure) &&
           (*span_us > 0 || REFUSE(failure, "it must be longer than 0"));
}

static bool set_timeout(struct setup *setup, const char *text, struct failure *failure)
{
    return parse_span(text, &setup->timeout_us, failure);
}

static bool set_round_time(struct setup *setup, const char *text, struct failure *failure)
{
    return parse_span(text, &setup->round_time_us, failure);
}

static bool set_nemesis_interval(struct setup *setup, const char *text, struct failure *failure)
{
    return parse_span(text, &setup->nemesis.interval_us, failure);
}

static bool set_net(struct setup *setup, const char *text, struct failure *failure)
{
    const char *const nets[] = {net_names[NET_AUTO], net_names[NET_NETNS], net_names[NET_UDP],
                                net_names[NET_SIM], NULL};
    int net;

    if (!parse_choice(text, nets, &net, failure))
        return false;
    setup->net = (enum net)net;
    return true;
}

static bool set_shaper(struct setup *setup, const char *text, struct failure *failure)
{
    int shaper;

    if (!parse_choice(text, shaper_names, &shaper, failure))
        return false;
    setup->shaper = (enum shaping)shaper;
    return true;
}

static bool set_synchronizer(struct setup *setup, const char *text, struct failure *failure)
{
    int synchronizer;

    if (!parse_choice(text, synchronizer_names, &synchronizer, failure))
        return false;
    setup->synchronizer = (enum synchronizing)synchronizer;
    return true;
}

static bool set_channel(struct setup *setup, const char *text, struct failure *failure)
{
    static const char *const channels[] = {"reliable", "raw", NULL};
    int channel;

    if (!parse_choice(text, channels, &channel, failure))
        return false;
    setup->raw = channel;
    return true;
}

static bool set_root(struct setup *setup, const char *text, struct failure *failure)
{
    return topology_parse_node(&setup->topology, arena_format(&setup->arena, "%s", text), &setup->root,
                               failure);
}

static bool set_snapshot(struct setup *setup, const char *text, struct failure *failure)
{
    if (setup->algorithm->recorded)
        return REFUSE(failure, "%s takes snapshots of its own", setup->algorithm->name);
    return parse_duration(text, &setup->snapshot_us, failure);
}

static bool set_step_time(struct setup *setup, const char *text, struct failure *failure)
{
    if (setup->explored)
        return REFUSE(failure, "a search chooses the order of the steps, and gives them no length");
    return parse_duration(text, &setup->step_time_us, failure) &&
           (setup->step_time_us <= 3600 * SECOND || REFUSE(failure, "a step takes at most an hour"));
}

static bool set_until(struct setup *setup, const char *text, struct failure *failure)
{
    return parse_duration(text, &setup->until_us, failure);
}

static bool set_max_messages(struct setup *setup, const char *text, struct failure *failure)
{
    return marking_set_bound(setup, COST_MESSAGES, text, failure);
}

static bool set_max_rounds(struct setup *setup, const char *text, struct failure *failure)
{
    return marking_set_bound(setup, COST_ROUNDS, text, failure);
}

static bool set_setting(const struct scenario *scenario, struct setup *setup, const char *text,
                        struct failure *failure)
{
    return settings_assign(setup, text, scenario->read_file, failure);
}

static bool set_problem(const struct scenario *scenario, struct setup *setup, const char *text,
                        struct failure *failure)
{
    if (!scenario->problems)
        return REFUSE(failure, "there are no standard problems here");
    return marking_set_problem(setup, scenario->problems, text, failure);
}

static const struct scenario_option {
    const char *name;
    /* An option has one of these; the second, if it needs what the caller supplies. */
    bool (*apply)(struct setup *setup, const char *text, struct failure *failure);
    bool (*apply_with)(const struct scenario *scenario, struct setup *setup, const char *text,
                       struct failure *failure);
    /* It is settled before the algorithm and the other options, by the last choice that names it. */
    bool comes_first;
} options[] = {
    {"timeout", set_timeout, .comes_first = true},
    {"round-time", set_round_time, .comes_first = true},
    {"synchronizer", set_synchronizer, .comes_first = true},
    {"net", set_net, .comes_first = true},
    {"shaper", set_shaper, .comes_first = true},
    {"channel", set_channel, .comes_first = true},
    {"root", set_root},
    {"uids", identities_set_uids},
    {"inputs", identities_set_inputs},
    {"set", .apply_with = set_setting},
    {"at", faults_add},
    {"nemesis", nemesis_add_kinds},
    {"nemesis-interval", set_nemesis_interval},
    {"byzantine", node_faults_add_traitor},
    {"clock", node_faults_add_clock},
    {"snapshot", set_snapshot},
    {"step-time", set_step_time},
    {"until", set_until},
    {"problem", .apply_with = set_problem},
    {"max-messages", set_max_messages},
    {"max-rounds", set_max_rounds},
};

static const struct scenario_option *find_option(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (strcmp(options[i].name, name) == 0)
            return &options[i];
    return NULL;
}

bool scenario_has_option(const char *name)
{
    return find_option(name);
}

static bool apply(const struct scenario *scenario, const struct scenario_option *option, const char *text,
                  struct setup *setup, struct failure *failure)
{
    bool applied = option->apply ? option->apply(setup, text, failure)
                                 : option->apply_with(scenario, setup, text, failure);

    return applied || WITHIN(failure, "--%s %s", option->name, text_shell_quote(&setup->arena, text));
}

static const char *last_text(const struct scenario *scenario, const char *name)
{
    for (size_t i = scenario->choice_count; i--;)
        if (strcmp(scenario->choices[i].name, name) == 0)
            return scenario->choices[i].text;
    return NULL;
}

static bool apply_first_options(const struct scenario *scenario, struct setup *setup, struct failure *failure)
{
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const char *text = options[i].comes_first ? last_text(scenario, options[i].name) : NULL;

        if (text && !apply(scenario, &options[i], text, setup, failure))
            return false;
    }
    return true;
}

static bool apply_other_options(const struct scenario *scenario, struct setup *setup, struct failure *failure)
{
    for (size_t i = 0; i < scenario->choice_count; i++) {
        const struct scenario_choice *choice = &scenario->choices[i];
        const struct scenario_option *option = find_option(choice->name);

        if (!option)
            return REFUSE(failure, "a scenario has no option \"%s\"", choice->name);
        if (!option->comes_first && !apply(scenario, option, choice->text, setup, failure))
            return false;
    }
    return true;
}

static bool settle_shaper(struct setup *setup, struct failure *failure)
{
    if (setup->net != NET_UDP && setup->net != NET_SIM)
        return true;
    if (setup->shaper == SHAPER_NETEM)
        return REFUSE(failure,
                      "--shaper netem needs --net netns: netem sits on the links between namespaces");
    setup->shaper = SHAPER_BUILTIN;
    return true;
}

bool scenario_build(const struct scenario *scenario, struct setup *setup, struct failure *failure)
{
    setup->until_us = setup->snapshot_us = NEVER;
    setup->timeout_us = 60 * SECOND;
    return apply_first_options(scenario, setup, failure) && settle_shaper(setup, failure) &&
           setup_adopt_algorithm(setup, scenario->algorithm, failure) &&
           apply_other_options(scenario, setup, failure) && marking_finish(setup, failure) &&
           setup_finish(setup, failure);
}
