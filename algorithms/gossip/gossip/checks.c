/* The theorems of gossip, and the observer who stops it. */
#include <inttypes.h>

#include "algorithms/common/progress.h"
#include "algorithms/gossip/gossip/state.h"

enum {
    /* A given link is tried every `degree` rounds on average, so bad luck this long has a chance of e^-40. */
    PATIENCE_PER_NEIGHBOUR = 40,
    LEAST_PATIENCE = 200,
    /* What a node sent before it crashed or was cut off still arrives within this many rounds. */
    SETTLING_ROUNDS = 2,
};

struct spread {
    bool *told;             /* by a node that had learned it */
    int64_t *learned_round; /* ASYNET_NONE while it does not know */
    int learned;            /* how many do */
    int round;              /* the latest that a node has ended */
    int news_round;         /* the latest in which a node learned it or forgot it */
    int surveyed_round;     /* the latest in which gossip_settled() looked at the whole network */
    int calm_rounds;        /* in a row, in which it could reach nobody new */
    bool gave_up;
    int64_t rumours; /* sent before the latest step */
};

static const struct asynet_record spread_record = ASYNET_RECORD(
    struct spread, ASYNET_PER_NODE(struct spread, told, ASYNET_BOOL),
    ASYNET_PER_NODE(struct spread, learned_round, ASYNET_MAYBE),
    ASYNET_FIELD(struct spread, learned, ASYNET_INT), ASYNET_FIELD(struct spread, round, ASYNET_INT),
    ASYNET_FIELD(struct spread, news_round, ASYNET_INT),
    ASYNET_FIELD(struct spread, surveyed_round, ASYNET_INT),
    ASYNET_FIELD(struct spread, calm_rounds, ASYNET_INT), ASYNET_FIELD(struct spread, gave_up, ASYNET_BOOL),
    ASYNET_FIELD(struct spread, rumours, ASYNET_INT));

static struct spread *spread_of(struct asynet_run *run)
{
    return asynet_memory(run, &spread_record);
}

static bool is_informed(const struct asynet_run *run, asynet_id id)
{
    const struct state *state = asynet_state_of(run, id);

    return state->informed;
}

static bool has_fixed_rounds(const struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);

    return settings->rounds != ASYNET_NONE;
}

void gossip_observe(struct asynet_run *run)
{
    const struct asynet_step *step = asynet_step(run);
    struct spread *spread = spread_of(run);
    bool informed = is_informed(run, step->node);
    bool was_informed = spread->learned_round[step->node] != ASYNET_NONE;
    int round = asynet_rounds_done(run, step->node);

    if (step->node == asynet_root_of(run) ||
        (step->message && step->message->type == RUMOUR && spread->told[step->message->from]))
        spread->told[step->node] = true;
    if (round > spread->round)
        spread->round = round;
    if (informed == was_informed)
        return;
    spread->learned_round[step->node] = informed ? round : ASYNET_NONE;
    spread->learned += informed ? 1 : -1;
    spread->news_round = spread->round;
    spread->calm_rounds = 0;
}

struct census {
    int informed, down, cut_off;
    int waiting; /* up, uninformed, and connected to an informed node */
    asynet_id first_waiting;
};

static struct census take_census(struct asynet_run *run)
{
    const asynet_id *components = asynet_components(run);
    bool *has_rumour = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *has_rumour);
    struct census census = {0};

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_up(run, id) && is_informed(run, id))
            has_rumour[components[id]] = true;
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (!asynet_is_up(run, id))
            census.down++;
        else if (is_informed(run, id))
            census.informed++;
        else if (!has_rumour[components[id]])
            census.cut_off++;
        else if (census.waiting++ == 0)
            census.first_waiting = id;
    return census;
}

static int64_t patience(const struct asynet_run *run)
{
    int64_t degree = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_degree(asynet_node(run, id)) > degree)
            degree = asynet_degree(asynet_node(run, id));
    return LEAST_PATIENCE + PATIENCE_PER_NEIGHBOUR * degree;
}

/* The run ends when all have the rumour, or it can reach nobody new. It is given up when faults that no graph
 * shows, such as a silent traitor, keep the rumour from spreading. */
bool gossip_settled(struct asynet_run *run)
{
    struct spread *spread = spread_of(run);

    if (has_fixed_rounds(run))
        return false;
    if (spread->learned == asynet_nodes(run))
        return true;
    if (spread->surveyed_round < spread->round) {
        spread->surveyed_round = spread->round;
        spread->calm_rounds = take_census(run).waiting ? 0 : spread->calm_rounds + 1;
        spread->gave_up = !spread->calm_rounds && spread->round - spread->news_round >= patience(run);
    }
    return spread->calm_rounds > SETTLING_ROUNDS || spread->gave_up;
}

static void check_told(struct asynet_run *run)
{
    struct spread *spread = spread_of(run);
    asynet_id id = asynet_step(run)->node;

    if (is_informed(run, id) && !spread->told[id])
        asynet_violated(run, "node %s is informed, but nobody who knew has told it", asynet_name(run, id));
    else if (asynet_sent_of_type(run, RUMOUR) > spread->rumours && !spread->told[id])
        asynet_violated(run, "node %s tells the rumour, but nobody who knew has told it",
                        asynet_name(run, id));
    spread->rumours = asynet_sent_of_type(run, RUMOUR);
}

static void check_all_learn(struct asynet_run *run)
{
    struct census census = take_census(run);

    if (has_fixed_rounds(run))
        asynet_does_not_apply(run);
    else if (census.waiting)
        asynet_violated(run, "node %s is connected to an informed node, but has not learned it",
                        asynet_name(run, census.first_waiting));
    else if (asynet_is_up(run, asynet_root_of(run)) && !is_informed(run, asynet_root_of(run)))
        asynet_violated(run, "the root, %s, does not have the rumour", asynet_name(run, asynet_root_of(run)));
    else if (!census.informed)
        asynet_holds(run, "the rumour died with the nodes that had it, so none could learn it");
}

const struct asynet_property gossip_properties[] = {
    {"not-from-nowhere", "a node learns the rumour only from one that knew it", check_told, NULL, 0},
    {"all-informed", "every live node connected to an informed one learns it, given enough rounds", NULL,
     check_all_learn, ASYNET_LIVENESS},
    {0}};

static int64_t round_learned(struct asynet_run *run, asynet_id id)
{
    return asynet_is_up(run, id) ? spread_of(run)->learned_round[id] : ASYNET_NONE;
}

void gossip_measure(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    struct progress progress = progress_count(run, round_learned);
    struct census census = take_census(run);
    bool all = census.informed && !census.waiting && !census.cut_off;
    int64_t calls = 0;

    if (spread_of(run)->gave_up)
        asynet_assumption_broken(run, "links get messages through in time now and then, but some never did");
    asynet_fact_bool(run, "all_informed", all);
    asynet_fact(run, "rounds_to_all", all ? progress.last : ASYNET_NONE);
    asynet_fact_list(run, "informed_by_round", progress.counts, progress.last + 1);
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        int degree = asynet_degree(asynet_node(run, id));

        calls += (int64_t)asynet_rounds(run) * (degree < settings->fanout ? degree : settings->fanout);
    }
    if (settings->mode == PUSH)
        asynet_expect_messages(run, 0, calls, "one for every call that the rounds allow");
    else
        asynet_expect_messages(run, 0, 2 * calls, "two for every call that the rounds allow");
}

static const char *mention(struct asynet_run *run, int count, const char *what)
{
    return count ? asynet_text(run, "; %d %s", count, what) : "";
}

void gossip_report(struct asynet_run *run)
{
    const struct spread *spread = spread_of(run);
    struct progress progress = progress_count(run, round_learned);
    struct census census = take_census(run);
    int64_t rumours = asynet_sent_of_type(run, RUMOUR);

    if (census.informed == asynet_nodes(run))
        asynet_say(run, "%s had the rumour after %s.",
                   census.informed > 1
                       ? asynet_text(run, "All %s", asynet_count(run, census.informed, "node"))
                       : "The only node",
                   asynet_count(run, progress.last, "round"));
    else
        asynet_say(run, "After %s, %d of %s %s the rumour%s%s%s.", asynet_count(run, spread->round, "round"),
                   census.informed, asynet_count(run, asynet_nodes(run), "node"),
                   census.informed == 1 ? "has" : "have", mention(run, census.waiting, "yet to hear"),
                   mention(run, census.cut_off, "cut off from it"), mention(run, census.down, "crashed"));
    if (spread->gave_up)
        asynet_say(run, "The run was given up, as nobody had learned it since round %d.", spread->news_round);
    asynet_say(run, "It was told %s and asked for %s; a flood would take %s and %s.",
               asynet_count(run, rumours, "time"), asynet_count(run, asynet_sent_of_type(run, ASK), "time"),
               asynet_count(run, asynet_edges(run), "message"),
               asynet_count(run, asynet_eccentricity(run), "round"));
    progress_draw(run, progress, "have the rumour");
}
