/* A topology that is typed as its links: a-b,b-c or a-b-c. Almost any text could pass for names, so what
 * looks like a slip is refused, and double quotes say that it is none. */
#ifndef TOPOLOGY_GENERATORS_LINK_LIST_H
#define TOPOLOGY_GENERATORS_LINK_LIST_H

#include "topology/topology.h"

/* Fills in an empty topology, whose `directed` is set, and leaves it unfinished. */
bool parse_link_list(struct topology *topology, const char *spec, struct failure *failure);

#endif
