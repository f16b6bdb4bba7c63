#include "engine/scenario/faults/nemesis.h"

#include "base/text.h"
#include "base/units.h"
#include "engine/node/stable.h"
#include "engine/scenario/settings.h"

enum { EPISODES = 6, EPISODE_LIMIT = 1000, MOST_VICTIMS = 3, LARGEST_SIDE = 100 };
enum { DELAYS_PER_INTERVAL = 10, SHORTEST_DEFAULT_MS = 200 };

enum trouble { PARTITION, CRASH, PAUSE, DOWN, TROUBLES };

static const char *const trouble_names[] = {"partition", "crash", "pause", "down", NULL};

struct planner {
    struct setup *setup;
    struct random random;
    asynet_id *nodes; /* a permutation of the targets */
    int target_count;
    int crash_budget;         /* how many may be down at once */
    int crashed;              /* for good: so many at the front of `nodes` */
    int64_t begin_ms, end_ms; /* of the episode */
    struct failure *failure;
};

bool nemesis_add_kinds(struct setup *setup, const char *text, struct failure *failure)
{
    char *rest = arena_format(&setup->arena, "%s", text);
    int kind;

    if (setup->explored)
        return REFUSE(failure,
                      "a search chooses its faults itself; give it --crashes, or plan some with --at");
    for (char *name; (name = text_split(&rest, ","));) {
        if (!parse_choice(text_trim(name), trouble_names, &kind, failure))
            return false;
        setup->nemesis.kinds |= 1U << kind;
    }
    return true;
}

static bool is_target(const struct setup *setup, asynet_id node)
{
    return !setup->nemesis.targets || setup->nemesis.targets[node];
}

static int count_targets(const struct setup *setup)
{
    int count = 0;

    for (asynet_id node = 0; node < setup->topology.node_count; node++)
        count += is_target(setup, node);
    return count;
}

static int minority(const struct setup *setup)
{
    return (int)most(1, (count_targets(setup) - 1) / 2);
}

/* Where the model has crashes, but no restarts. */
static bool crashes_are_final(const struct setup *setup)
{
    return (stable_tolerance(setup) & (ASYNET_CRASHES | ASYNET_RESTARTS)) == ASYNET_CRASHES;
}

/* The algorithm's setting f, or else a minority; less the nodes that the command already makes faulty. An f
 * that is left to the algorithm counts as 1. */
static int count_crash_budget(struct setup *setup)
{
    const struct asynet_field *f = record_find(setup->algorithm->settings, "f");
    int32_t nodes = setup->topology.node_count;
    bool *crashes = arena_allocate(&setup->arena, (size_t)nodes, sizeof *crashes);
    int64_t budget =
        f && field_is_scalar(f) ? item_read(f, (const char *)setup->settings + f->offset) : minority(setup);

    budget = budget == ASYNET_NONE ? 1 : least(budget, most(1, nodes - 1));
    if (!f && setup->algorithm->model.graph == ASYNET_RING && crashes_are_final(setup))
        budget = 1; /* two gaps would cut the ring in two */
    for (size_t i = 0; i < setup->faults.count; i++)
        if (setup->faults.at[i].kind->kills)
            crashes[setup->faults.at[i].node] = true;
    for (asynet_id node = 0; node < nodes; node++)
        budget -= crashes[node] || setup_strategy(setup, node) != LOYAL;
    return (int)most(0, budget);
}

static bool is_possible(const struct planner *planner, enum trouble trouble)
{
    const struct setup *setup = planner->setup;

    if (!(setup->nemesis.kinds & 1U << trouble))
        return false;
    if (trouble == CRASH)
        return planner->crashed < planner->crash_budget;
    return trouble == PAUSE ? planner->crashed < planner->target_count : setup->topology.links.count > 0;
}

static bool plan(struct planner *planner, int64_t time_ms, const char *verb, const char *object)
{
    struct setup *setup = planner->setup;

    if (!faults_add(setup,
                    arena_format(&setup->arena, "%lldms %s%s%s", (long long)time_ms, verb, *object ? " " : "",
                                 object),
                    planner->failure))
        return false;
    setup->faults.at[setup->faults.count - 1].is_drawn = true;
    return true;
}

static const char *spell(struct planner *planner, asynet_id node)
{
    return topology_spell_node(&planner->setup->topology, node, &planner->setup->arena);
}

/* The nodes that were drawn for earlier places are not drawn again. */
static const char *draw_node(struct planner *planner, int place)
{
    asynet_id *nodes = planner->nodes + planner->crashed;
    int64_t other = place + random_below(&planner->random, planner->target_count - planner->crashed - place);
    asynet_id node = nodes[other];

    nodes[other] = nodes[place];
    nodes[place] = node;
    return spell(planner, node);
}

static int draw_count(struct planner *planner, int64_t limit)
{
    return 1 + (int)random_below(&planner->random, least(limit, planner->target_count - planner->crashed));
}

static bool plan_partition(struct planner *planner)
{
    int count = draw_count(planner, least(most(1, planner->target_count / 2), LARGEST_SIDE));
    const char *side = draw_node(planner, 0);

    for (int i = 1; i < count; i++)
        side = arena_format(&planner->setup->arena, "%s,%s", side, draw_node(planner, i));
    return plan(planner, planner->begin_ms, "partition", side) && plan(planner, planner->end_ms, "heal", "");
}

static bool plan_victims(struct planner *planner, int limit, const char *harm, const char *cure)
{
    for (int i = 0, count = draw_count(planner, least(limit, MOST_VICTIMS)); i < count; i++) {
        const char *node = draw_node(planner, i);

        if (!plan(planner, planner->begin_ms, harm, node) || !plan(planner, planner->end_ms, cure, node))
            return false;
    }
    return true;
}

static bool plan_crash(struct planner *planner)
{
    if (!crashes_are_final(planner->setup))
        return plan_victims(planner, planner->crash_budget, "crash", "restart");

    const char *node = draw_node(planner, 0);

    planner->crashed++;
    return plan(planner, planner->begin_ms, "crash", node);
}

static bool plan_pause(struct planner *planner)
{
    return plan_victims(planner, minority(planner->setup), "pause", "resume");
}

static bool plan_down(struct planner *planner)
{
    const struct topology *topology = &planner->setup->topology;
    struct link link = topology->links.at[random_below(&planner->random, (int64_t)topology->links.count)];
    const char *name =
        arena_format(&planner->setup->arena, "%s-%s", spell(planner, link.a), spell(planner, link.b));

    return plan(planner, planner->begin_ms, "down", name) && plan(planner, planner->end_ms, "up", name);
}

/* TROUBLES if none is possible. */
static enum trouble draw_trouble(struct planner *planner)
{
    enum trouble possible[TROUBLES];
    int count = 0;

    for (enum trouble trouble = 0; trouble < TROUBLES; trouble++)
        if (is_possible(planner, trouble))
            possible[count++] = trouble;
    return count ? possible[random_below(&planner->random, count)] : TROUBLES;
}

static bool (*const plans[])(struct planner *) = {plan_partition, plan_crash, plan_pause, plan_down};

/* An episode begins in each interval, and lasts from a quarter of one to one and a half. Those of different
 * kinds may overlap. */
static bool plan_episodes(struct planner *planner, int64_t episodes, int64_t interval_ms, int64_t last_ms)
{
    int64_t free_ms[TROUBLES] = {0};
    enum trouble trouble;

    for (int64_t i = 0; i < episodes && (trouble = draw_trouble(planner)) != TROUBLES; i++) {
        int64_t begin_ms = i * interval_ms + random_below(&planner->random, interval_ms);
        int64_t length_ms = 1 + interval_ms / 4 + random_below(&planner->random, interval_ms * 5 / 4);

        planner->begin_ms = most(begin_ms, free_ms[trouble]);
        planner->end_ms = least(planner->begin_ms + length_ms, last_ms);
        free_ms[trouble] = planner->end_ms + 1;
        if (planner->begin_ms < planner->end_ms && !plans[trouble](planner))
            return false;
    }
    return true;
}

static int64_t draw_spell(struct planner *planner, int64_t interval_ms)
{
    return 1 + interval_ms / 2 + random_below(&planner->random, most(1, interval_ms));
}

/* A calm spell, then an episode, and so on. Each lasts from half an interval to one and a half. */
static bool plan_turns(struct planner *planner, int64_t interval_ms, int64_t last_ms)
{
    for (enum trouble trouble; (trouble = draw_trouble(planner)) != TROUBLES;) {
        planner->begin_ms = planner->end_ms + draw_spell(planner, interval_ms);
        planner->end_ms = least(planner->begin_ms + draw_spell(planner, interval_ms), last_ms);
        if (planner->begin_ms >= last_ms)
            break;
        if (!plans[trouble](planner))
            return false;
    }
    return true;
}

bool nemesis_draw(struct setup *setup, struct failure *failure)
{
    const struct nemesis *nemesis = &setup->nemesis;

    if (!nemesis->kinds)
        return !nemesis->interval_us ||
               REFUSE(failure, "--nemesis-interval needs --nemesis, as in --nemesis partition,crash");

    struct planner planner = {
        setup,
        random_stream(setup->seed, STREAM_NEMESIS, 0),
        arena_allocate(&setup->arena, (size_t)setup->topology.node_count, sizeof(asynet_id)),
        count_targets(setup),
        count_crash_budget(setup),
        .failure = failure};
    int64_t interval_ms =
        nemesis->interval_us
            ? nemesis->interval_us / MILLISECOND
            : most(SHORTEST_DEFAULT_MS, DELAYS_PER_INTERVAL * setup->largest_delay_us / MILLISECOND);
    int64_t span_us = least(setup->until_us, nemesis->span_us ? nemesis->span_us : NEVER);
    /* The last quarter of a run is left calm, for it to recover. */
    int64_t last_ms = span_us / MILLISECOND * 3 / 4;

    if (!interval_ms)
        return REFUSE(failure, "--nemesis-interval must be at least 1ms");

    int64_t episodes = span_us != NEVER      ? (last_ms + interval_ms - 1) / interval_ms
                       : nemesis->is_endless ? EPISODE_LIMIT
                                             : EPISODES;

    if (episodes > EPISODE_LIMIT)
        return REFUSE(
            failure,
            "--nemesis plans at most %d episodes, and this run has time for %s; raise --nemesis-interval",
            EPISODE_LIMIT, show_number(episodes).text);
    if (nemesis->kinds & 1U << CRASH && !planner.crash_budget)
        return REFUSE(failure, "--nemesis crash: the model of %s leaves room for no further faulty node",
                      setup->algorithm->name);
    if (draw_trouble(&planner) == TROUBLES)
        return REFUSE(failure, "--nemesis: this network has no link to cut");
    for (asynet_id node = 0, place = 0; node < setup->topology.node_count; node++)
        if (is_target(setup, node))
            planner.nodes[place++] = node;
    return (nemesis->takes_turns ? plan_turns(&planner, least(interval_ms, last_ms / 2), last_ms)
                                 : plan_episodes(&planner, episodes, least(interval_ms, last_ms), last_ms)) ||
           WITHIN(failure, "--nemesis");
}
