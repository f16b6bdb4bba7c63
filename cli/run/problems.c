#include "cli/run/problems.h"
#include "algorithms/common/problem.h"

struct visits {
    asynet_id first; /* to enter */
    bool several;
};

static const struct asynet_record visits_record =
    ASYNET_RECORD(struct visits, ASYNET_FIELD(struct visits, first, ASYNET_NODE),
                  ASYNET_FIELD(struct visits, several, ASYNET_BOOL));

static void observe_entries(struct asynet_run *run)
{
    struct visits *visits = asynet_memory(run, &visits_record);
    asynet_id id = asynet_step(run)->node;

    if (visits->several || asynet_read(run, id, "section") != ASYNET_HELD)
        return;
    visits->several = visits->first != ASYNET_NO_NODE && visits->first != id;
    visits->first = visits->several ? ASYNET_NO_NODE : id; /* so that a search has fewer states */
}

/* Of two nodes, one may be a server that never asks. */
static void check_entered(struct asynet_run *run)
{
    const struct visits *visits = asynet_memory(run, &visits_record);
    bool any = visits->several || visits->first != ASYNET_NO_NODE;

    if (visits->several || (any && asynet_nodes(run) <= 2))
        return;

    const char *who = any ? asynet_text(run, "only node %s", asynet_name(run, visits->first)) : "no node";

    if (asynet_faulty_nodes(run))
        asynet_undecided(run, "%s entered the critical section, but some failed", who);
    else
        asynet_violated(run, "%s ever entered the critical section", who);
}

static void check_left(struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_up(run, id) && asynet_read(run, id, "section") == ASYNET_HELD)
            asynet_violated(run, "%s is still in the critical section", problem_witness(run, id, "entry"));
}

static const struct asynet_checks section_in_use = {
    .observe = observe_entries,
    .properties =
        (const struct asynet_property[]){
            {"some-entry", "the critical section is entered, and among three or more nodes by at least two",
             NULL, check_entered, ASYNET_LIVENESS},
            {"section-left", "no live node stays in the critical section", NULL, check_left, ASYNET_LIVENESS},
            {0}},
};

#define PARENT "parent", ASYNET_PORT, "ASYNET_FIELD(struct state, parent, ASYNET_PORT)"

const struct problem standard_problems[] = {
    {"spanning-tree", &asynet_spanning_tree_problem, {{PARENT}}},
    {"bfs-tree", &asynet_bfs_tree_problem, {{PARENT}}},
    {"election", &asynet_election_problem, {{"status", ASYNET_ENUM, "ASYNET_STATUS(struct state)"}}},
    {"mutual-exclusion",
     &asynet_mutual_exclusion_problem,
     {{"section", ASYNET_ENUM, "ASYNET_SECTION(struct state)"}},
     .effort = &section_in_use},
    {"consensus",
     &asynet_consensus_problem,
     {{"decision", ASYNET_MAYBE, "ASYNET_DECISION(struct state)"}},
     .takes_inputs = true},
    {"atomic-commit",
     &asynet_atomic_commit_problem,
     {{"decision", ASYNET_MAYBE, "ASYNET_DECISION(struct state)"}},
     .takes_inputs = true},
    {"root-broadcast",
     &asynet_broadcast_problem,
     {{"informed", ASYNET_BOOL, "ASYNET_FIELD(struct state, informed, ASYNET_BOOL)"}}},
    {"mst",
     &asynet_mst_problem,
     {{"branches", ASYNET_BOOL, "ASYNET_BRANCHES(struct state)", ASYNET_EACH_PORT}}},
    {"shortest-paths",
     &asynet_shortest_paths_problem,
     {{PARENT}, {"dist", ASYNET_WEIGHT, "ASYNET_DIST(struct state)"}}},
    {0},
};
