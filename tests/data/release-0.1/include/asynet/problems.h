/* Standard problems. An algorithm that names one as its `.problem` inherits the properties, facts and report.
 * It declares the fields and notes that the problem reads, under the names given here. */
#ifndef ASYNET_PROBLEMS_H
#define ASYNET_PROBLEMS_H

#include <asynet/check.h>

/* State: `parent`, a port. In the end the parents form one tree, with the run's root. */
extern const struct asynet_checks asynet_spanning_tree_problem;
/* The same, and each node is as few hops from the root as it can be. */
extern const struct asynet_checks asynet_bfs_tree_problem;

/* State: `status`. There are never two leaders, and in the end the largest UID leads and all others know that
 * they do not. */
extern const struct asynet_checks asynet_election_problem;

enum asynet_status { ASYNET_UNKNOWN, ASYNET_LEADER, ASYNET_NONLEADER };

#define ASYNET_STATUS(owner) \
    ASYNET_FIELD(owner, status, ASYNET_ENUM, .labels = ASYNET_LABELS("unknown", "leader", "nonleader"))

/* State: `section`. No two live nodes hold the critical section at once, and each that wants it gets it. The
 * field is read between steps, so a node must leave in a later step than it enters. A `causal` algorithm that
 * makes a note, of any type, on entering and on leaving is held to more: each exit happened before the next
 * entry, so that no other timing could have made them overlap. */
extern const struct asynet_checks asynet_mutual_exclusion_problem;

enum asynet_section { ASYNET_RELEASED, ASYNET_WANTED, ASYNET_HELD };

#define ASYNET_SECTION(owner) \
    ASYNET_FIELD(owner, section, ASYNET_ENUM, .labels = ASYNET_LABELS("released", "wanted", "held"))

/* State: `decision`, an int64_t that is ASYNET_NONE until the node decides. The algorithm takes inputs. Every
 * correct node decides, once, and all the same: some node's input or, among traitors, the correct nodes'
 * input if they share one. An asynchronous algorithm may count its own rounds in a field `round`, for the
 * report. */
extern const struct asynet_checks asynet_consensus_problem;

#define ASYNET_DECISION(owner) ASYNET_FIELD(owner, decision, ASYNET_MAYBE)

/* State: `informed`, a boolean, true once the node has the root's message. No node has it before it can have
 * heard from the root, and in the end the root and every other correct node do.
 *
 * Optional: `payload`, an integer, such as the message itself or its checksum. All informed nodes hold the
 * same. */
extern const struct asynet_checks asynet_broadcast_problem;

#endif
