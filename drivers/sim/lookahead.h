/* In a large network nearly all that a step touches is out of the cache. The agenda shows which steps come
 * next, so their memory can be on its way while earlier steps run. This changes nothing but speed. */
#ifndef DRIVERS_SIM_LOOKAHEAD_H
#define DRIVERS_SIM_LOOKAHEAD_H

#include "drivers/sim/agenda.h"
#include "engine/run/run.h"

enum { LOOKAHEAD_TABLES = 8 };

struct lookahead {
    const struct asynet_run *run; /* NULL if the network fits the cache */

    /* What the checks remember, with a row for each node. */
    struct node_table {
        const char *rows;
        size_t row_bytes;
    } tables[LOOKAHEAD_TABLES];
    size_t table_count, memories_seen;
};

void lookahead_init(struct lookahead *lookahead, const struct asynet_run *run);
/* After each entry that is taken from the agenda. */
void look_ahead(struct lookahead *lookahead, const struct agenda *agenda);

#endif
