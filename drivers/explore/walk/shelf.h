/* Memory that the walkers share, handed out piece by piece and never taken back. It is reserved at once, and
 * touched only as it fills. */
#ifndef DRIVERS_EXPLORE_WALK_SHELF_H
#define DRIVERS_EXPLORE_WALK_SHELF_H

#include <stdbool.h>
#include <stddef.h>

struct shelf *shelf_create(size_t most_bytes);
void shelf_free(struct shelf *shelf);

/* Zeroed, and aligned for a uint64_t; NULL once the shelf is full. */
void *shelf_take(struct shelf *shelf, size_t size);
size_t shelf_bytes(const struct shelf *shelf); /* that were asked for */
bool shelf_is_full(const struct shelf *shelf); /* some walker got NULL */

#endif
