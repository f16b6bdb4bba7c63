/* The broadcast problem: see <asynet/problems.h> for how an algorithm inherits one. */
#ifndef ASYNET_PROBLEMS_BROADCAST_H
#define ASYNET_PROBLEMS_BROADCAST_H

#include <asynet/check.h>

/* State: `informed`, a boolean, true once the node has the root's message. No node has it before it can have
 * heard from the root, and in the end the root and every other correct node do.
 *
 * Optional: `payload`, an integer, such as the message itself or its checksum. All informed nodes hold the
 * same. */
extern const struct asynet_checks asynet_broadcast_problem;

#endif
