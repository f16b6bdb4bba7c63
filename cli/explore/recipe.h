/* From a schedule to an `asynet run` command that does the same with fixed delays and planned faults. */
#ifndef CLI_EXPLORE_RECIPE_H
#define CLI_EXPLORE_RECIPE_H

#include "cli/options/options.h"
#include "drivers/explore/explorer.h"
#include "views/explore/account.h"

/* Returns the command's words, or NULL if none was found. In the simulator the command meets the goal, also
 * when each link is a few milliseconds slower than it should be. */
json_t *recipe_find(const struct arguments *arguments, const struct explorer *explorer,
                    const struct account *account);

#endif
