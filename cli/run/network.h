/* A topology and its links, from the options that describe them. */
#ifndef CLI_RUN_NETWORK_H
#define CLI_RUN_NETWORK_H

#include "cli/options/options.h"
#include "netns/lab.h"

bool read_seed(const struct arguments *arguments, uint64_t *seed, struct failure *failure);
/* --jitter, --loss and the like, and --delay unless `with_delay` is false. */
bool read_link_options(const struct arguments *arguments, bool with_delay, struct link_patch *patch,
                       struct failure *failure);
/* From the lab if there is one, else from `spec`. Both start as zeros, and are the caller's to free even
 * after a failure. */
bool build_network(const struct arguments *arguments, const char *spec, uint64_t seed, const struct lab *lab,
                   struct topology *topology, struct link_table *links, struct failure *failure);

#endif
