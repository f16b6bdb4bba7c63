/* One node's copy of the data. */
#ifndef ALGORITHMS_STORAGE_SHARED_REPLICA_H
#define ALGORITHMS_STORAGE_SHARED_REPLICA_H

#include <asynet/asynet.h>

enum { KEY_BYTES = 24, VALUE_BYTES = 64 };

/* A key's value, stamped with (counter, writer). A key that was never written has "", and the counter 0. */
struct version {
    char key[KEY_BYTES], value[VALUE_BYTES];
    int64_t counter;
    asynet_id writer;
};

static const struct asynet_record version_record = ASYNET_RECORD(
    struct version, ASYNET_FIELD(struct version, key, ASYNET_TEXT),
    ASYNET_FIELD(struct version, value, ASYNET_TEXT), ASYNET_FIELD(struct version, counter, ASYNET_INT),
    ASYNET_FIELD(struct version, writer, ASYNET_NODE));

typedef ASYNET_LIST(struct version) version_list; /* a replica keeps it sorted by key */

bool version_is_newer(const struct version *version, const struct version *other);
struct version replica_get(const version_list *replica, const char *key);
/* The last writer wins: keeps this version if it is newer than the key's present one. */
void replica_merge(version_list *replica, const struct version *version);

#endif
