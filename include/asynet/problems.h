/* Standard problems. An algorithm that names one as its `.problem` inherits the properties, facts and report.
 * It declares the fields and notes that the problem reads, under the names given here. */
#ifndef ASYNET_PROBLEMS_H
#define ASYNET_PROBLEMS_H

#include <asynet/check.h>

/* State: `parent`, a port. In the end the parents form one tree, with the run's root. */
extern const struct asynet_checks asynet_spanning_tree_problem;
/* The same, and each node is as few hops from the root as it can be, over links from parent to child. */
extern const struct asynet_checks asynet_bfs_tree_problem;

#define ASYNET_PARENT(owner) ASYNET_FIELD(owner, parent, ASYNET_PORT, .look = ASYNET_LOOK_PARENT)

/* State: `branches`, a bool for each port. No node ever takes a link that is in no minimum spanning tree, and
 * in the end the branches form one such tree, in which both ends know of each. Where weights tie, any of the
 * lightest trees will do. The graph is undirected. */
extern const struct asynet_checks asynet_mst_problem;

#define ASYNET_BRANCHES(owner) ASYNET_PER_PORT(owner, branches, ASYNET_BOOL, .look = ASYNET_LOOK_BRANCHES)

/* State: `parent`, a port, and `dist`, an ASYNET_WEIGHT or, for whole weights, an ASYNET_MAYBE. A `dist` is
 * always the weight of a real path from the root. In the end it is the least, and the parents form a tree of
 * such paths. With a negative weight, the distances are undecided. */
extern const struct asynet_checks asynet_shortest_paths_problem;

#define ASYNET_DIST(owner)                                                            \
    ASYNET_FIELD(owner, dist, ASYNET_WEIGHT + 0 * sizeof(ASYNET_DOUBLE_DIST_(owner)), \
                 .look = ASYNET_LOOK_CAPTION)
/* An int64_t has the size of a double, so only the compiler can tell them apart. */
#define ASYNET_DOUBLE_DIST_(owner)                                                                      \
    struct {                                                                                            \
        _Static_assert(_Generic(((owner *)0)->dist, double : 1, default : 0), "dist must be a double"); \
        int unused;                                                                                     \
    }

/* State: `status`. There are never two leaders, and in the end the largest UID leads and all others know that
 * they do not. A leader may resign, but only before the next one leads. */
extern const struct asynet_checks asynet_election_problem;

enum asynet_status { ASYNET_UNKNOWN, ASYNET_LEADER, ASYNET_NONLEADER };

#define ASYNET_STATUS(owner)                                                                            \
    ASYNET_FIELD(owner, status, ASYNET_ENUM, .labels = ASYNET_LABELS("unknown", "leader", "nonleader"), \
                 .look = ASYNET_LOOK_COLOUR, .chosen = ASYNET_LEADER)

/* State: `section`. No two live nodes hold the critical section at once, and each that wants it gets it,
 * even if it stops asking. If no node ever asks, the run shows nothing, and both are undecided. The
 * field is read between steps, so a node must leave in a later step than it enters. A `causal` algorithm that
 * makes a note, of any type, on entering and on leaving is held to more: each exit happened before the next
 * entry, so that no other timing could have made them overlap. */
extern const struct asynet_checks asynet_mutual_exclusion_problem;

enum asynet_section { ASYNET_RELEASED, ASYNET_WANTED, ASYNET_HELD };

#define ASYNET_SECTION(owner)                                                                        \
    ASYNET_FIELD(owner, section, ASYNET_ENUM, .labels = ASYNET_LABELS("released", "wanted", "held"), \
                 .look = ASYNET_LOOK_COLOUR | ASYNET_LOOK_CAPTION, .chosen = ASYNET_HELD)

/* State: `decision`, an int64_t that is ASYNET_NONE until the node decides. The algorithm takes inputs. Every
 * correct node decides, once, and all the same: some node's input or, among traitors, the correct nodes'
 * input if they share one. A node that restarts may forget its decision, but is still bound by it. An
 * asynchronous algorithm may count its own rounds in a field `round`, for the report. */
extern const struct asynet_checks asynet_consensus_problem;

#define ASYNET_DECISION(owner) \
    ASYNET_FIELD(owner, decision, ASYNET_MAYBE, .look = ASYNET_LOOK_COLOUR | ASYNET_LOOK_CAPTION)

/* State: `decision`, as for consensus, which becomes ASYNET_COMMIT or ASYNET_ABORT. A node whose input is 0
 * votes no, and any other yes. No two decisions ever differ, even those of a node that has since crashed or
 * restarted. A node commits only if all vote yes. If nothing fails, every node decides, and commits if all
 * vote yes. */
extern const struct asynet_checks asynet_atomic_commit_problem;

enum { ASYNET_ABORT, ASYNET_COMMIT };

/* State: `informed`, a boolean, true once the node has the root's message. No node has it before it can have
 * heard from the root, and in the end the root and every other correct node do.
 *
 * Optional: `payload`, an integer, such as the message itself or its checksum. All informed nodes hold the
 * same. */
extern const struct asynet_checks asynet_broadcast_problem;

#define ASYNET_INFORMED(owner) ASYNET_FIELD(owner, informed, ASYNET_BOOL, .look = ASYNET_LOOK_COLOUR)

#endif
