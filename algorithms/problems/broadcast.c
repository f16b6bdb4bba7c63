/* Broadcast: the root's message reaches every correct node, unchanged, and no node makes it up. */
#include <inttypes.h>

#include "algorithms/common/problem.h"

struct spread {
    bool *reached;   /* by a chain of messages from the root */
    bool *informed;  /* as of its latest step */
    asynet_id first; /* to be informed */
    int64_t payload; /* that it held */
    int64_t last_informed_us;

    /* What a node sent before it was reached is no link of such a chain, however late it arrives. */
    int64_t *last_early; /* for each node, its messages up to this number are such early ones */
    int64_t *
        early; /* how many there were: a search ignores the hidden numbers, but must not merge these states */
    int64_t sent; /* by all nodes, up to the latest step */
};

static const struct asynet_record spread_record = ASYNET_RECORD(
    struct spread, ASYNET_PER_NODE(struct spread, reached, ASYNET_BOOL),
    ASYNET_PER_NODE(struct spread, informed, ASYNET_BOOL), ASYNET_FIELD(struct spread, first, ASYNET_NODE),
    ASYNET_FIELD(struct spread, payload, ASYNET_INT),
    ASYNET_FIELD(struct spread, last_informed_us, ASYNET_DURATION),
    ASYNET_PER_NODE(struct spread, last_early, ASYNET_INT, .hidden = true),
    ASYNET_PER_NODE(struct spread, early, ASYNET_INT), ASYNET_FIELD(struct spread, sent, ASYNET_INT));

static bool is_informed(const struct asynet_run *run, asynet_id id)
{
    int64_t informed = asynet_read(run, id, "informed");

    return informed && informed != ASYNET_NONE;
}

static void follow_chains(struct asynet_run *run, struct spread *spread)
{
    asynet_id id = asynet_step(run)->node;
    const struct asynet_message *message = asynet_step(run)->message;

    if (id == asynet_root_of(run) || (message && spread->reached[message->from] &&
                                      asynet_message_number(message) > spread->last_early[message->from]))
        spread->reached[id] = true;
    if (!spread->reached[id]) {
        spread->last_early[id] = asynet_latest_message_number(run);
        spread->early[id] += asynet_sent(run) - spread->sent;
    }
    spread->sent = asynet_sent(run);
}

static void observe(struct asynet_run *run)
{
    struct spread *spread = asynet_memory(run, &spread_record);
    const struct asynet_step *step = asynet_step(run);
    bool informed = is_informed(run, step->node);

    follow_chains(run, spread);
    if (informed && !spread->informed[step->node])
        spread->last_informed_us = step->time_us;
    spread->informed[step->node] = informed;
    if (informed && spread->first == ASYNET_NO_NODE && !asynet_is_byzantine(run, step->node)) {
        spread->first = step->node;
        spread->payload = asynet_read(run, step->node, "payload");
    }
}

static void check_from_the_root(struct asynet_run *run)
{
    const struct spread *spread = asynet_memory(run, &spread_record);
    asynet_id id = asynet_step(run)->node;

    if (spread->informed[id] && !spread->reached[id] && !asynet_is_byzantine(run, id))
        asynet_violated(run, "node %s is informed, but no chain of messages from the root has reached it",
                        asynet_name(run, id));
}

static void check_same_payload(struct asynet_run *run)
{
    const struct spread *spread = asynet_memory(run, &spread_record);
    asynet_id id = asynet_step(run)->node;
    int64_t payload = asynet_read(run, id, "payload");

    if (!asynet_find_field(run, "payload"))
        asynet_does_not_apply(run);
    else if (!problem_can_read(run, "payload"))
        asynet_undecided(run, "the payload is no whole number, and was not compared; keep a checksum there");
    else if (spread->informed[id] && payload != spread->payload && !asynet_is_byzantine(run, id))
        asynet_violated(run, "node %s has the payload %" PRId64 ", but %s had %" PRId64, asynet_name(run, id),
                        payload, asynet_name(run, spread->first), spread->payload);
}

struct census {
    int informed, missed;
    asynet_id first_missed;
};

/* Only a correct node can be missed. */
static struct census take_census(const struct asynet_run *run)
{
    struct census census = {0};

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (is_informed(run, id))
            census.informed++;
        else if (asynet_is_correct(run, id) && census.missed++ == 0)
            census.first_missed = id;
    return census;
}

static const char *name_missed(struct asynet_run *run, struct census census)
{
    return asynet_text(
        run, "node %s%s", asynet_name(run, census.first_missed),
        census.missed > 1 ? asynet_text(run, " and %s", asynet_count(run, census.missed - 1, "other")) : "");
}

static void check_all_informed(struct asynet_run *run)
{
    struct census census = take_census(run);

    if (!problem_require_field(run, "informed") || !problem_require_correct_node(run))
        return;
    if (census.missed)
        asynet_violated(run, "the message did not reach %s", name_missed(run, census));
    else
        asynet_holds(run, "in the end every correct node is informed%s", problem_tell_excused(run));
}

static void measure(struct asynet_run *run)
{
    asynet_fact(run, "informed", take_census(run).informed);
}

static void report(struct asynet_run *run)
{
    const struct spread *spread = asynet_memory(run, &spread_record);
    struct census census = take_census(run);
    const char *share = census.informed > 1 && census.informed == asynet_nodes(run)
                            ? "all"
                            : asynet_text(run, "%d of", census.informed);

    if (census.informed)
        asynet_say(run, "The message from node %s reached %s %s, the last at %s.",
                   asynet_name(run, asynet_root_of(run)), share, asynet_count(run, asynet_nodes(run), "node"),
                   asynet_duration(run, spread->last_informed_us));
    else
        asynet_say(run, "No node has the message.");
    if (census.informed && census.missed)
        asynet_say(run, "It missed %s.", name_missed(run, census));
}

const struct asynet_checks asynet_broadcast_problem = {
    .observe = observe,
    .properties =
        (const struct asynet_property[]){
            {"from-the-root", "no node is informed before a chain of messages from the root reaches it",
             check_from_the_root, NULL, ASYNET_ANY_ORDER},
            {"same-payload", "all informed nodes have the same payload", check_same_payload, NULL,
             ASYNET_ANY_ORDER},
            {"all-informed", "in the end every correct node is informed", NULL, check_all_informed,
             ASYNET_LIVENESS | ASYNET_ANY_ORDER},
            {0}},
    .measure = measure,
    .report = report,
};
