/* The theorems of ring-election. */
#include "algorithms/coordination/ring_election/state.h"
#include "algorithms/coordination/shared/leader.h"

static int count_initiators(const struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    int count = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        count += settings->initiators[id];
    return count;
}

void ring_election_configure(struct asynet_run *run, void *values)
{
    struct settings *settings = values;

    if (settings->repair && !settings->timeout_us)
        settings->timeout_us = 2 * asynet_largest_delay(run) + 200 * ASYNET_MS;
    if (settings->repair && asynet_is_directed(run))
        asynet_refuse(run, "repair needs links that go both ways, as the only way past a gap is backwards");
    if (!count_initiators(run))
        asynet_refuse(run, "initiators names no node, so no election would begin");
}

static const struct state *state_of(const struct asynet_run *run, asynet_id id)
{
    return asynet_state_of(run, id);
}

/* Heartbeats keep a run alive until every silence has been noticed. Elections then run by themselves. */
bool ring_election_settled(struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        for (asynet_port port = 0; asynet_is_up(run, id) && port < asynet_degree(asynet_node(run, id));
             port++) {
            asynet_id other = asynet_neighbour(asynet_node(run, id), port);
            asynet_port back = asynet_port_to(asynet_node(run, other), id);

            if (!state_of(run, id)->dead[port] &&
                (!asynet_is_up(run, other) || asynet_is_cut(run, other, back) ||
                 state_of(run, other)->dead[back]))
                return false;
        }
    return true;
}

static void check_one_announcement(struct asynet_run *run)
{
    if (asynet_sent_of_type(run, ELECTED) > asynet_nodes(run))
        asynet_violated(run, "node %s announced, when one lap of announcements was already sent",
                        asynet_name(run, asynet_step(run)->node));
}

const struct asynet_property ring_election_properties[] = {
    LEADER_KNOWN,
    {"one-announcement", "announcements take at most one lap", check_one_announcement, NULL,
     ASYNET_ANY_ORDER},
    {0},
};

static int64_t last_epoch(const struct asynet_run *run)
{
    int64_t last = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (state_of(run, id)->epoch > last)
            last = state_of(run, id)->epoch;
    return last;
}

static void measure_repairs(struct asynet_run *run)
{
    const asynet_id *components = asynet_components(run);
    asynet_id mistaken = ASYNET_NO_NODE;
    int parts = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct asynet_node *node = asynet_node(run, id);

        parts += components[id] == id;
        for (asynet_port port = 0; port < asynet_degree(node); port++)
            if (state_of(run, id)->dead[port] && asynet_is_correct(run, asynet_neighbour(node, port)))
                mistaken = asynet_neighbour(node, port);
    }
    asynet_fact(run, "epochs", last_epoch(run) + 1);
    if (parts > 1)
        asynet_assumption_broken(run, "the live nodes stay connected, but they fell into %d parts", parts);
    else if (mistaken != ASYNET_NO_NODE)
        asynet_assumption_broken(run, "heartbeats beat the timeout, but node %s was taken for dead",
                                 asynet_name(run, mistaken));
}

void ring_election_measure(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    int64_t n = asynet_nodes(run), worst = n * (n + 1) / 2 + n, initiators = count_initiators(run);

    if (settings->repair)
        measure_repairs(run); /* heartbeats go on for as long as the run, so no count is claimed */
    else if (n == 1)
        asynet_expect_messages(run, 0, 0, "a lone node's messages");
    else if (initiators == 1)
        asynet_expect_messages(run, 2 * n, 3 * n - 1, "2n to 3n - 1");
    else if (initiators == n)
        asynet_expect_messages(run, 3 * n - 1, worst, "3n - 1 to n(n + 1)/2 + n");
    else
        asynet_expect_messages(run, 2 * n, worst, "2n to n(n + 1)/2 + n");
}

void ring_election_report(struct asynet_run *run)
{
    int64_t n = asynet_nodes(run), hops = asynet_sent_of_type(run, ELECTION);
    asynet_id favourite = election_favourite(run);

    if (n == 1 || favourite == ASYNET_NO_NODE)
        return;
    asynet_blank_line(run);
    if (last_epoch(run)) {
        asynet_say(
            run, "Nodes noticed a silent neighbour, and elected anew in %s, with %s.",
            asynet_count(run, last_epoch(run), "epoch"),
            asynet_count(run, asynet_sent_of_type(run, NEW_ELECTION) + asynet_sent_of_type(run, NEW_ELECTED),
                         "hop"));
        return;
    }
    if (!election_leads(run, favourite) || hops < n) {
        asynet_say(run, "The largest UID, node %s's, has not come home: it must pass every node and link.",
                   asynet_name(run, favourite));
        return;
    }
    asynet_say(run, "Its UID went round in %s, and the announcement took %s.", asynet_count(run, n, "hop"),
               asynet_count(run, asynet_sent_of_type(run, ELECTED), "hop"));
    asynet_say(run, "With %s, smaller UIDs travelled %s before they met a larger one%s.",
               asynet_count(run, count_initiators(run), "initiator"), asynet_count(run, hops - n, "hop"),
               n > 2 && hops == n * (n + 1) / 2 ? ": the worst case" : "");
}
