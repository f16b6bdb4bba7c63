#include "cli/run/problems.h"

struct visits {
    bool any;
};

static const struct asynet_record visits_record =
    ASYNET_RECORD(struct visits, ASYNET_FIELD(struct visits, any, ASYNET_BOOL));

static void observe_entries(struct asynet_run *run)
{
    struct visits *visits = asynet_memory(run, &visits_record);

    visits->any |= asynet_read(run, asynet_step(run)->node, "section") == ASYNET_HELD;
}

static void check_entered(struct asynet_run *run)
{
    const struct visits *visits = asynet_memory(run, &visits_record);

    if (!visits->any && asynet_faulty_nodes(run))
        asynet_undecided(run, "no node entered the critical section, but some failed");
    else if (!visits->any)
        asynet_violated(run, "no node ever entered the critical section");
}

static const struct asynet_checks some_entry = {
    .observe = observe_entries,
    .properties = (const struct asynet_property[]){{"some-entry", "some node enters the critical section",
                                                    NULL, check_entered, ASYNET_LIVENESS},
                                                   {0}},
};

#define PARENT "parent", ASYNET_PORT, "ASYNET_FIELD(struct state, parent, ASYNET_PORT)"

const struct problem standard_problems[] = {
    {"spanning-tree", &asynet_spanning_tree_problem, PARENT},
    {"bfs-tree", &asynet_bfs_tree_problem, PARENT},
    {"election", &asynet_election_problem, "status", ASYNET_ENUM, "ASYNET_STATUS(struct state)"},
    {"mutual-exclusion", &asynet_mutual_exclusion_problem, "section", ASYNET_ENUM,
     "ASYNET_SECTION(struct state)", .effort = &some_entry},
    {"consensus", &asynet_consensus_problem, "decision", ASYNET_MAYBE, "ASYNET_DECISION(struct state)",
     .takes_inputs = true},
    {"root-broadcast", &asynet_broadcast_problem, "informed", ASYNET_BOOL,
     "ASYNET_FIELD(struct state, informed, ASYNET_BOOL)"},
    {0},
};
