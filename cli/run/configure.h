/* From the options of `run` to a finished setup. */
#ifndef CLI_RUN_CONFIGURE_H
#define CLI_RUN_CONFIGURE_H

#include "cli/options/options.h"
#include "engine/scenario/setup.h"

/* The one that the command's only word names, or NULL. */
const struct asynet_algorithm *choose_algorithm(const struct arguments *arguments, struct failure *failure);

/* In the catalogue, or in a user's file. */
const struct asynet_algorithm *find_algorithm(const char *name, struct failure *failure);

/* Inside a lab and without -t, gives the setup that lab. */
bool configure_lab(struct setup *setup, const struct arguments *arguments, struct failure *failure);
/* The setup starts as zeros, and is the caller's to free even after a failure. */
bool configure_run(struct setup *setup, const struct asynet_algorithm *algorithm,
                   const struct arguments *arguments, struct failure *failure);
/* The second half of that, for a setup that has its topology, links and seed. */
bool configure_algorithm(struct setup *setup, const struct asynet_algorithm *algorithm,
                         const struct arguments *arguments, struct failure *failure);

#endif
