#include "channel/wire.h"

#include <endian.h>
#include <msgpack.h>
#include <string.h>
#include <xxhash.h>

enum { KIND_RAW = 0, KIND_RELIABLE = 1, CHECKSUM_BYTES = 4, BIN16_BYTES = 3 };
enum { AT_KIND, AT_FROM, AT_TO, AT_ACK, AT_NUMBER, AT_OFFSET, AT_DATA, PACKET_ITEMS };
enum { AT_RECEIVED, AT_LIMIT, AT_DELAY, AT_RANGES };

#define LARGEST_COUNTER (UINT64_C(1) << 62) /* so that no sum of two overflows */

static int append(void *cursor, const char *bytes, size_t size)
{
    uint8_t **at = cursor;

    if (size)
        memcpy(*at, bytes, size);
    *at += size;
    return 0;
}

static void write_ack(msgpack_packer *packer, const struct ack *ack)
{
    msgpack_pack_array(packer, AT_RANGES + 2 * ack->range_count);
    msgpack_pack_uint64(packer, ack->received);
    msgpack_pack_uint64(packer, ack->limit);
    msgpack_pack_uint64(packer, ack->delay_us);
    for (size_t i = 0; i < ack->range_count; i++) {
        const struct range *range = &ack->ranges[i];

        msgpack_pack_uint64(packer, i ? range[-1].begin - range->end : range->end - 1);
        msgpack_pack_uint64(packer, range->end - range->begin);
    }
}

size_t wire_write_head(uint8_t *datagram, const struct packet *packet)
{
    uint8_t *at = datagram;
    msgpack_packer packer = {&at, append};

    msgpack_pack_array(&packer, PACKET_ITEMS);
    msgpack_pack_uint8(&packer, KIND_RELIABLE);
    msgpack_pack_uint64(&packer, packet->from);
    msgpack_pack_uint64(&packer, packet->to);
    if (packet->has_ack)
        write_ack(&packer, &packet->ack);
    else
        msgpack_pack_nil(&packer);
    msgpack_pack_uint64(&packer, packet->number);
    msgpack_pack_uint64(&packer, packet->offset);
    return (size_t)(at - datagram);
}

size_t wire_room(size_t head_size, size_t datagram_bytes)
{
    return datagram_bytes - head_size - BIN16_BYTES - CHECKSUM_BYTES;
}

static uint32_t checksum(const uint8_t *bytes, size_t size)
{
    return htobe32((uint32_t)XXH3_64bits(bytes, size));
}

size_t wire_write_data(uint8_t *datagram, size_t head_size, const uint8_t *const pieces[2],
                       const size_t sizes[2])
{
    uint8_t *at = datagram + head_size;
    msgpack_packer packer = {&at, append};

    msgpack_pack_bin(&packer, sizes[0] + sizes[1]);
    msgpack_pack_bin_body(&packer, pieces[0], sizes[0]);
    msgpack_pack_bin_body(&packer, pieces[1], sizes[1]);

    uint32_t sum = checksum(datagram, (size_t)(at - datagram));

    memcpy(at, &sum, sizeof sum);
    return (size_t)(at - datagram) + sizeof sum;
}

size_t wire_write_raw(uint8_t *datagram, const void *message, size_t size)
{
    uint8_t *at = datagram;
    msgpack_packer packer = {&at, append};

    msgpack_pack_array(&packer, 2);
    msgpack_pack_uint8(&packer, KIND_RAW);
    return wire_write_data(datagram, (size_t)(at - datagram), (const uint8_t *[]){message, NULL},
                           (size_t[]){size, 0});
}

size_t wire_write_frame(uint8_t frame[WIRE_FRAME_BYTES], size_t message_size)
{
    uint8_t *at = frame;
    msgpack_packer packer = {&at, append};

    msgpack_pack_bin(&packer, message_size);
    return (size_t)(at - frame);
}

static bool read_counter(const msgpack_object *item, uint64_t *value)
{
    *value = item->via.u64;
    return item->type == MSGPACK_OBJECT_POSITIVE_INTEGER && *value <= LARGEST_COUNTER;
}

static bool read_ack(const msgpack_object *item, struct ack *ack)
{
    if (item->type != MSGPACK_OBJECT_ARRAY)
        return false;

    const msgpack_object *items = item->via.array.ptr;
    size_t count = item->via.array.size;

    if (count < AT_RANGES || (count - AT_RANGES) % 2 || count > AT_RANGES + 2 * WIRE_ACK_RANGES ||
        !read_counter(&items[AT_RECEIVED], &ack->received) || !read_counter(&items[AT_LIMIT], &ack->limit) ||
        !read_counter(&items[AT_DELAY], &ack->delay_us))
        return false;
    ack->range_count = (count - AT_RANGES) / 2;
    for (size_t i = 0; i < ack->range_count; i++) {
        struct range *range = &ack->ranges[i];
        uint64_t step, length;

        if (!read_counter(&items[AT_RANGES + 2 * i], &step) ||
            !read_counter(&items[AT_RANGES + 2 * i + 1], &length) || (i && step > range[-1].begin))
            return false;
        range->end = i ? range[-1].begin - step : step + 1;
        if (!length || length >= range->end)
            return false;
        range->begin = range->end - length;
    }
    return true;
}

/* msgpack-c reserves room for an array as soon as it reads the count, so a few bytes can ask for gigabytes.
 * In our format only the ack nests, and this walks the types' first bytes to make sure of that. */
static bool is_flat(const uint8_t *bytes, size_t size)
{
    int arrays = 0;

    for (size_t at = 0; at < size;) {
        uint8_t type = bytes[at];

        if (type < 0x80 || type == 0xc0)
            at += 1;
        else if (type >= 0xcc && type <= 0xcf)
            at += 1 + ((size_t)1 << (type - 0xcc));
        else if ((type >> 4 == 0x9 || (type == 0xdc && at + 1 < size && !bytes[at + 1])) && ++arrays <= 2)
            at += type == 0xdc ? 3 : 1;
        else
            return wire_frame_size(type) != 0;
    }
    return false;
}

/* Returns the items of a whole datagram of this kind, the last of them a bin that runs up to the checksum.
 * They last until the next call. */
static const msgpack_object *read_items(const uint8_t *datagram, size_t size, uint64_t kind, size_t count)
{
    static _Thread_local msgpack_zone *zone;
    msgpack_object root;
    size_t used = 0;
    uint32_t sum;

    if (size <= CHECKSUM_BYTES)
        return NULL;
    size -= CHECKSUM_BYTES;
    memcpy(&sum, datagram + size, sizeof sum);
    if (sum != checksum(datagram, size) || !is_flat(datagram, size))
        return NULL;
    if (!zone && !(zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE)))
        return NULL;
    msgpack_zone_clear(zone);
    if (msgpack_unpack((const char *)datagram, size, &used, zone, &root) != MSGPACK_UNPACK_SUCCESS ||
        root.type != MSGPACK_OBJECT_ARRAY || root.via.array.size != count)
        return NULL;

    const msgpack_object *items = root.via.array.ptr;
    uint64_t found;

    return read_counter(&items[AT_KIND], &found) && found == kind &&
                   items[count - 1].type == MSGPACK_OBJECT_BIN
               ? items
               : NULL;
}

bool wire_read(const uint8_t *datagram, size_t size, struct packet *packet)
{
    const msgpack_object *items = read_items(datagram, size, KIND_RELIABLE, PACKET_ITEMS);

    if (!items)
        return false;
    packet->has_ack = items[AT_ACK].type != MSGPACK_OBJECT_NIL;
    packet->data = (const uint8_t *)items[AT_DATA].via.bin.ptr;
    packet->size = items[AT_DATA].via.bin.size;
    return read_counter(&items[AT_FROM], &packet->from) && packet->from &&
           read_counter(&items[AT_TO], &packet->to) && read_counter(&items[AT_NUMBER], &packet->number) &&
           read_counter(&items[AT_OFFSET], &packet->offset) && (packet->number || !packet->size) &&
           (!packet->has_ack || read_ack(&items[AT_ACK], &packet->ack));
}

bool wire_read_raw(const uint8_t *datagram, size_t size, const void **message, size_t *message_size)
{
    const msgpack_object *items = read_items(datagram, size, KIND_RAW, 2);

    if (!items)
        return false;
    *message = items[1].via.bin.ptr;
    *message_size = items[1].via.bin.size;
    return true;
}
