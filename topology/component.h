/* Cutting a network down to its largest component. */
#ifndef TOPOLOGY_COMPONENT_H
#define TOPOLOGY_COMPONENT_H

#include "topology/link.h"

/* Returns how many nodes were dropped. The rest keep their names, order, places and links. */
int32_t keep_largest_component(struct topology *topology, struct link_table *links);

#endif
