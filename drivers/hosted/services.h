/* Maelstrom's services, which nodes may ask like any other node. They answer at once. */
#ifndef DRIVERS_HOSTED_SERVICES_H
#define DRIVERS_HOSTED_SERVICES_H

#include <jansson.h>

#include "base/memory.h"
#include "base/numbers.h"

enum { ORDERED_STORES = 2, LWW_REPLICAS = 5 };

struct services {
    struct service {
        json_t *keys;               /* for each, its [version, value] pairs, the oldest first */
        VECTOR(int64_t) written_us; /* of each version */
        size_t settled;             /* versions that no reader can miss any more */
        size_t *seen;               /* per node: the latest version */
    } at[ORDERED_STORES];
    /* For each key, [timestamp, value]: what all replicas have, and what each has taken since they last met.
     */
    json_t *gossiped, *recent[LWW_REPLICAS];
    int64_t next_gossip_us, timestamps;
    struct random random;
};

void services_init(struct services *services, int32_t nodes, uint64_t seed);
void services_free(struct services *services);
bool services_include(const char *name);
/* The body of the reply, without `in_reply_to`; NULL if `name` is no service. */
json_t *services_answer(struct services *services, const char *name, int32_t node, const json_t *body,
                        int64_t now_us);

#endif
