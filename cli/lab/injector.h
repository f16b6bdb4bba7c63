/* Brings faults about in a lab: those that were planned, and those that `asynet fault` asks for. */
#ifndef CLI_LAB_INJECTOR_H
#define CLI_LAB_INJECTOR_H

#include "cli/lab/services/services.h"
#include "engine/scenario/faults/conditions.h"
#include "netns/lab/router.h"

struct injector {
    struct plan *plan;
    struct services *services;
    struct router *router;
    struct conditions conditions; /* on links without settings, so that total loss means a cut */
    int64_t origin_us;            /* when the lab's clock started, or NEVER */
};

void injector_init(struct injector *injector, struct plan *plan, struct services *services,
                   struct router *router);
/* Brings about the planned faults that are due, and lowers `next_us` to when the next one is. The first call
 * starts the clock. */
bool injector_advance(struct injector *injector, int64_t *next_us, struct failure *failure);
/* 'partition 0/1,2', at once. */
bool injector_serve(void *injector, const char *text, struct failure *failure);
/* Prints what the nemesis has done, as the options that would do it again, and says if the lab
 * ended before a fault of --at. */
void injector_report(const struct injector *injector);

#endif
