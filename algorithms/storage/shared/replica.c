#include "algorithms/storage/shared/replica.h"

#include <string.h>

#include "algorithms/common/sorted.h"

bool version_is_newer(const struct version *version, const struct version *other)
{
    if (version->counter != other->counter)
        return version->counter > other->counter;
    if (version->writer != other->writer)
        return version->writer > other->writer;
    /* A writer that has restarted may use a stamp twice. */
    return strcmp(version->value, other->value) > 0;
}

static int compare_keys(const void *one, const void *other)
{
    const struct version *a = one, *b = other;

    return strcmp(a->key, b->key);
}

struct version replica_get(const version_list *replica, const char *key)
{
    struct version unwritten = {.writer = ASYNET_NO_NODE};

    memcpy(unwritten.key, key, strnlen(key, KEY_BYTES - 1));

    const struct version *present = sorted_find(replica, &unwritten, compare_keys);

    return present ? *present : unwritten;
}

void replica_merge(version_list *replica, const struct version *version)
{
    struct version *present = sorted_find(replica, version, compare_keys);

    if (present && version_is_newer(version, present))
        *present = *version;
    else if (!present && version->counter)
        sorted_add(replica, version, compare_keys);
}
