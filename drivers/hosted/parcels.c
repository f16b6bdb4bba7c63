#include "drivers/hosted/parcels.h"

#include <stdlib.h>
#include <string.h>

int64_t parcels_add(struct parcels *parcels, const char *line)
{
    size_t size = strlen(line);

    PUSH(parcels->lines, duplicate(line, size + 1, 1));
    for (parcels->bytes += size; parcels->bytes > PARCELS_LIMIT_BYTES; parcels->forgotten++) {
        parcels->bytes -= strlen(parcels->lines.at[parcels->forgotten]);
        free(parcels->lines.at[parcels->forgotten]);
    }
    return (int64_t)parcels->lines.count;
}

const char *parcels_find(const struct parcels *parcels, int64_t number)
{
    return number > (int64_t)parcels->forgotten && number <= (int64_t)parcels->lines.count
               ? parcels->lines.at[number - 1]
               : NULL;
}

void parcels_free(struct parcels *parcels)
{
    for (size_t i = parcels->forgotten; i < parcels->lines.count; i++)
        free(parcels->lines.at[i]);
    free(parcels->lines.at);
}
