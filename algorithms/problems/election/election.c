/* Leader election: never two leaders, and in the end the largest UID leads. */
#include "algorithms/problems/election/election.h"

#include <inttypes.h>

#include "algorithms/common/problem.h"

enum { NAMED_LEADERS = 6 };

struct history {
    asynet_id leader;  /* the latest that was seen to lead */
    asynet_id largest; /* the node with the largest UID, once it has been looked for */
};

static const struct asynet_record history_record =
    ASYNET_RECORD(struct history, ASYNET_FIELD(struct history, leader, ASYNET_NODE),
                  ASYNET_FIELD(struct history, largest, ASYNET_NODE));

static int64_t uid_of(const struct asynet_run *run, asynet_id id)
{
    return asynet_uid(asynet_node(run, id));
}

bool election_leads(const struct asynet_run *run, asynet_id id)
{
    return asynet_is_up(run, id) && asynet_read(run, id, "status") == ASYNET_LEADER;
}

asynet_id election_favourite(const struct asynet_run *run)
{
    asynet_id best = ASYNET_NO_NODE;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_up(run, id) && (best == ASYNET_NO_NODE || uid_of(run, id) > uid_of(run, best)))
            best = id;
    return best;
}

asynet_id election_largest(struct asynet_run *run)
{
    struct history *history = asynet_memory(run, &history_record);

    if (history->largest == ASYNET_NO_NODE)
        for (asynet_id id = 0; id < asynet_nodes(run); id++)
            if (id == 0 || uid_of(run, id) > uid_of(run, history->largest))
                history->largest = id;
    return history->largest;
}

static void blame_max_uid(struct asynet_run *run, asynet_id id)
{
    asynet_violated(run, "node %s has max_uid %" PRId64 ", but the largest UID is %" PRId64,
                    asynet_name(run, id), asynet_read(run, id, "max_uid"),
                    uid_of(run, election_largest(run)));
}

void election_check_max_uid(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;

    if (asynet_read(run, id, "max_uid") > uid_of(run, election_largest(run)))
        blame_max_uid(run, id);
}

void election_check_max_uid_known(struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_up(run, id) && asynet_read(run, id, "max_uid") != uid_of(run, election_largest(run))) {
            blame_max_uid(run, id);
            return;
        }
}

static void check_one_leader(struct asynet_run *run)
{
    struct history *history = asynet_memory(run, &history_record);
    asynet_id id = asynet_step(run)->node;

    if (!election_leads(run, id))
        return;
    if (history->leader != ASYNET_NO_NODE && history->leader != id && election_leads(run, history->leader))
        asynet_violated(run, "nodes %s and %s both lead", asynet_name(run, history->leader),
                        asynet_name(run, id));
    history->leader = id;
}

static void check_one_leader_at_end(struct asynet_run *run)
{
    const struct history *history = asynet_memory(run, &history_record);

    if (problem_require_field(run, "status") && history->leader == ASYNET_NO_NODE)
        asynet_holds(run, "no node ever led, so there were never two leaders");
}

void election_check_outcome(struct asynet_run *run)
{
    asynet_id favourite = election_favourite(run);

    if (!problem_require_field(run, "status"))
        return;
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        int64_t status = asynet_read(run, id, "status");

        if (!asynet_is_up(run, id) || status == (id == favourite ? ASYNET_LEADER : ASYNET_NONLEADER))
            continue;
        if (status != ASYNET_LEADER && status != ASYNET_NONLEADER)
            asynet_violated(run, "node %s has not decided", asynet_name(run, id));
        else if (id == favourite)
            asynet_violated(run, "node %s has the largest UID, but does not lead", asynet_name(run, id));
        else
            asynet_violated(run, "node %s leads, but %s has a larger UID", asynet_name(run, id),
                            asynet_name(run, favourite));
        return;
    }
}

static int count_leaders(const struct asynet_run *run, asynet_id *last)
{
    int count = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (election_leads(run, id)) {
            *last = id;
            count++;
        }
    return count;
}

void election_measure(struct asynet_run *run)
{
    asynet_id leader = ASYNET_NO_NODE;
    int count = count_leaders(run, &leader);

    asynet_fact_node(run, "leader", count == 1 ? leader : ASYNET_NO_NODE);
    asynet_fact(run, "leaders", count);
}

void election_report(struct asynet_run *run)
{
    asynet_id leader = ASYNET_NO_NODE;
    int count = count_leaders(run, &leader), named = 0;
    const char *names = "";

    for (asynet_id id = 0; id < asynet_nodes(run) && named < NAMED_LEADERS; id++)
        if (election_leads(run, id))
            names = asynet_text(run, "%s%s%s (UID %" PRId64 ")", names, named++ ? ", " : "",
                                asynet_name(run, id), uid_of(run, id));
    if (count == 1)
        asynet_say(run, "Node %s leads.", names);
    else if (count)
        asynet_say(run, "%d leaders: nodes %s%s.", count, names, count > named ? ", …" : "");
    else
        asynet_say(run, "No node leads.");
}

const struct asynet_checks asynet_election_problem = {
    .properties =
        (const struct asynet_property[]){
            {"one-leader", "there are never two leaders at once", check_one_leader, check_one_leader_at_end,
             ASYNET_EFFECTS_ONLY},
            {"largest-uid-leads", "in the end the largest UID leads, and all others know that they do not",
             NULL, election_check_outcome, ASYNET_LIVENESS | ASYNET_ANY_ORDER},
            {0}},
    .measure = election_measure,
    .report = election_report,
};
