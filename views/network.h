/* What `topology` says of a network, on standard output: its size, diameter, degrees and delays. */
#ifndef VIEWS_NETWORK_H
#define VIEWS_NETWORK_H

#include "topology/link.h"

/* If the diameter is not known by the deadline, of monotonic_us(), it tells bounds. */
void network_print(const char *title, const struct topology *topology, const struct link_table *links,
                   int64_t deadline_us, bool as_json);

#endif
