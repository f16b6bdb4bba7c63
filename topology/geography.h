/* Delays and maps from where nodes lie on the Earth. */
#ifndef TOPOLOGY_GEOGRAPHY_H
#define TOPOLOGY_GEOGRAPHY_H

#include "topology/link.h"

/* Light in fibre, along great circles. A node without coordinates is put amid its neighbours that have them,
 * and counted in `guessed`. The pictures then show a map. */
bool geography_set_delays(struct topology *topology, struct link_table *links, int32_t *guessed,
                          struct failure *failure);
/* Has the pictures show a map, if at least half of the nodes have coordinates, and not all the same. */
void geography_choose_map(struct topology *topology);
/* Once all nodes are placed: why their coordinates may be a drawing's and no degrees, or NULL. */
const char *geography_doubt(const struct topology *topology);

#endif
