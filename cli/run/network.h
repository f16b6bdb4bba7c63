/* A topology and its links, from the options that describe them. */
#ifndef CLI_RUN_NETWORK_H
#define CLI_RUN_NETWORK_H

#include "cli/options/options.h"
#include "engine/scenario/settings.h"
#include "netns/lab/lab.h"

/* What options may reach: by default any file, and a network of any size. A process whose options come from
 * someone else replaces it. */
struct confinement {
    bool (*has_file)(const char *path);
    file_reader *read_file;
    bool (*check_size)(int64_t nodes, int64_t links, struct failure *failure); /* or NULL */
};

extern struct confinement confinement;

bool read_seed(const struct arguments *arguments, uint64_t *seed, struct failure *failure);
/* --jitter, --loss and the like, and --delay unless `with_delay` is false. */
bool read_link_options(const struct arguments *arguments, bool with_delay, struct link_patch *patch,
                       struct failure *failure);
/* From the lab if there is one, else from `spec`. Both start as zeros, and are the caller's to free even
 * after a failure. */
bool build_network(const struct arguments *arguments, const char *spec, uint64_t seed, const struct lab *lab,
                   struct topology *topology, struct link_table *links, struct failure *failure);
/* The same from a setup's name of the topology, seed and lab. What it remarks goes by `weighted`. */
bool build_network_of_run(const struct arguments *arguments, struct setup *setup, struct failure *failure);

#endif
