#include "engine/wire/manifest.h"

#include <stdlib.h>

#include "channel/wire.h"

void manifest_init(struct manifest *manifest, const struct conditions *conditions)
{
    *manifest = (struct manifest){
        .conditions = conditions,
        .arc_count = conditions->setup->links.arc_count,
        .arcs = allocate((size_t)conditions->setup->links.arc_count, sizeof *manifest->arcs),
    };
}

void manifest_free(struct manifest *manifest)
{
    for (int32_t arc = 0; arc < manifest->arc_count; arc++)
        free(manifest->arcs[arc].at);
    free(manifest->arcs);
    msgpack_sbuffer_destroy(&manifest->encoded);
}

static size_t size_in_stream(struct manifest *manifest, const struct message *message)
{
    uint8_t frame[WIRE_FRAME_BYTES];

    codec_encode(manifest->conditions->setup, message, &manifest->encoded);
    return wire_write_frame(frame, manifest->encoded.size) + manifest->encoded.size;
}

void manifest_add(struct manifest *manifest, const struct message *message)
{
    manifest_entries *entries = &manifest->arcs[message->arc];
    struct cargo place = {.epoch = conditions_epoch(manifest->conditions, message->arc)};

    if (entries->count && entries->at[entries->count - 1].place.epoch == place.epoch)
        place.begin = entries->at[entries->count - 1].place.end;
    place.end = place.begin + (manifest->conditions->setup->raw ? 1 : size_in_stream(manifest, message));
    PUSH(*entries, (struct manifest_entry){message->id, place});
}

static bool lies_before(struct cargo earlier, struct cargo later)
{
    return earlier.epoch == later.epoch ? earlier.end <= later.begin : earlier.epoch < later.epoch;
}

const struct manifest_entry *manifest_find(const struct manifest *manifest,
                                           const struct datagram_event *datagram, size_t *count)
{
    const manifest_entries *entries = &manifest->arcs[datagram->arc];
    struct cargo cargo = datagram->cargo;
    size_t first = 0;

    *count = 0;
    if (cargo.begin == cargo.end)
        return NULL;
    for (size_t end = entries->count; first < end;) {
        size_t middle = first + (end - first) / 2;

        if (lies_before(entries->at[middle].place, cargo))
            first = middle + 1;
        else
            end = middle;
    }
    while (first + *count < entries->count && !lies_before(cargo, entries->at[first + *count].place))
        ++*count;
    return *count ? &entries->at[first] : NULL;
}
