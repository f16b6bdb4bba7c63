/* A guess at a state's future, from what each node went on to do when it was last in the same state of its
 * own. It says where a persistent set should begin, so only the speed of a walk rests on it. */
#ifndef DRIVERS_EXPLORE_WALK_PERSISTENT_EXPERIENCE_H
#define DRIVERS_EXPLORE_WALK_PERSISTENT_EXPERIENCE_H

#include "drivers/explore/walk/persistent/persistent.h"

struct experience *experience_create(void); /* for the caller to free() */

/* Of a situation whose future is complete. */
void experience_learn(struct experience *experience, const struct situation *situation,
                      const uint64_t *node_prints);
void experience_foresee(const struct experience *experience, struct situation *situation,
                        const uint64_t *node_prints);

#endif
