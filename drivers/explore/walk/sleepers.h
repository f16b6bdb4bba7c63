/* Steps at different nodes commute, and Godefroid's sleep sets use that: a choice that has been followed
 * sleeps in its siblings' subtrees until something happens that it does not commute with. Where it would lead
 * there can be reached from where it did lead, which is finished. */
#ifndef DRIVERS_EXPLORE_WALK_SLEEPERS_H
#define DRIVERS_EXPLORE_WALK_SLEEPERS_H

#include "drivers/explore/walk/footprint.h"
#include "drivers/sim/chooser.h"

struct sleeper {
    uint64_t key;
    asynet_id node;
    struct touch touch;
};

/* Those of every state on a path, end to end. `first` is where those of the last state begin. */
typedef VECTOR(struct sleeper) sleeper_list;

/* The choice has been followed in the last state. */
void sleepers_add(sleeper_list *sleepers, const struct chooser *chooser, const struct choice *choice,
                  struct touch touch);
/* The choice leads on from the last state. Appends those that sleep on. */
void sleepers_pass_on(sleeper_list *sleepers, size_t first, const struct chooser *chooser,
                      const struct choice *choice, const struct touch *touch);
bool sleepers_have(const sleeper_list *sleepers, size_t first, const struct choice *choice);

#endif
