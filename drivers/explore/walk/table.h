/* A set of fingerprints that the processes of a search share. Each is first begun, and later finished with a
 * payload. Its memory is reserved at once, and touched only as it grows. */
#ifndef DRIVERS_EXPLORE_WALK_TABLE_H
#define DRIVERS_EXPLORE_WALK_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Fill in the first part. */
struct table {
    size_t most_bytes, payload_bytes; /* the latter is a multiple of 8 */
    /* Asked while another process holds a lock for long, as it may have been killed. */
    bool (*may_wait)(void *context);
    void *context;

    struct shard *shards;
    char *slots;
};

enum table_answer {
    TABLE_NEW, /* and now begun */
    TABLE_BEGUN,
    TABLE_FINISHED,
    TABLE_FAILED, /* it is full, or may wait no longer */
};

void table_open(struct table *table);
void table_close(struct table *table);

/* Fills in the payload of one that is finished. */
enum table_answer table_begin(struct table *table, uint64_t fingerprint, void *payload);
void table_finish(struct table *table, uint64_t fingerprint, const void *payload);

int64_t table_count(const struct table *table);
size_t table_bytes(const struct table *table); /* that are in use */

#endif
