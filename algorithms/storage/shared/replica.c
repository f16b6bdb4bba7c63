#include "algorithms/storage/shared/replica.h"

#include <string.h>

const struct asynet_record version_record = ASYNET_RECORD(
    struct version, ASYNET_FIELD(struct version, key, ASYNET_TEXT),
    ASYNET_FIELD(struct version, value, ASYNET_TEXT), ASYNET_FIELD(struct version, counter, ASYNET_INT),
    ASYNET_FIELD(struct version, writer, ASYNET_NODE));

bool version_is_newer(const struct version *version, const struct version *other)
{
    if (version->counter != other->counter)
        return version->counter > other->counter;
    if (version->writer != other->writer)
        return version->writer > other->writer;
    /* A writer that has restarted may use a stamp twice. */
    return strcmp(version->value, other->value) > 0;
}

/* Is the key there? Either way, `*index` is its place. */
static bool find(const version_list *replica, const char *key, int *index)
{
    *index = 0;
    for (int end = replica->count; *index < end;) {
        int middle = *index + (end - *index) / 2;

        if (strcmp(replica->at[middle].key, key) < 0)
            *index = middle + 1;
        else
            end = middle;
    }
    return *index < replica->count && strcmp(replica->at[*index].key, key) == 0;
}

struct version replica_get(const version_list *replica, const char *key)
{
    struct version unwritten = {.writer = ASYNET_NO_NODE};
    int index;

    if (find(replica, key, &index))
        return replica->at[index];
    memcpy(unwritten.key, key, strnlen(key, KEY_BYTES - 1));
    return unwritten;
}

void replica_merge(version_list *replica, const struct version *version)
{
    int index;

    if (!find(replica, version->key, &index)) {
        if (version->counter)
            asynet_insert(replica, index, version);
    } else if (version_is_newer(version, &replica->at[index])) {
        replica->at[index] = *version;
    }
}
