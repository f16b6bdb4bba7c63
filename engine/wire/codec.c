#include "engine/wire/codec.h"

#include <string.h>

#include "base/numbers.h"
#include "engine/supervisor.h"
#include "engine/values/gaps.h"

enum { AT_SERIAL, AT_ROUND, AT_TYPE, AT_BODY, ENVELOPE_ITEMS, AT_GAPS = ENVELOPE_ITEMS };

static size_t field_count(const struct asynet_record *record)
{
    size_t count = 0;

    FOR_EACH_FIELD (field, record)
        count++;
    return count;
}

static void pack_value(msgpack_packer *packer, const struct asynet_record *record, const void *value,
                       struct extent extent);

static void pack_item(msgpack_packer *packer, const struct asynet_field *field, const char *item,
                      struct extent extent)
{
    if (field->type == ASYNET_STRUCT) {
        pack_value(packer, field->record, item, extent);
    } else if (field->type == ASYNET_TEXT) {
        msgpack_pack_str(packer, strnlen(item, field->size));
        msgpack_pack_str_body(packer, item, strnlen(item, field->size));
    } else if (field_is_double(field)) {
        msgpack_pack_double(packer, *(const double *)item);
    } else {
        msgpack_pack_int64(packer, item_read(field, item));
    }
}

static void pack_value(msgpack_packer *packer, const struct asynet_record *record, const void *value,
                       struct extent extent)
{
    msgpack_pack_array(packer, field_count(record));
    FOR_EACH_FIELD (field, record) {
        struct items items = field_items(field, value, extent);

        if (field->type == ASYNET_BYTE) {
            msgpack_pack_bin(packer, (size_t)items.count);
            if (items.count)
                msgpack_pack_bin_body(packer, items.at, (size_t)items.count);
            continue;
        }
        if (field->shape != ASYNET_ONE)
            msgpack_pack_array(packer, (size_t)items.count);
        for (int i = 0; i < items.count; i++)
            pack_item(packer, field, items.at + (size_t)i * field->size, extent);
    }
}

static void count_gap(void *total, char *bytes, size_t size)
{
    *(size_t *)total += size;
}

static void pack_gap(void *packer, char *bytes, size_t size)
{
    msgpack_pack_bin_body(packer, bytes, size);
}

static void unpack_gap(void *rest, char *bytes, size_t size)
{
    memcpy(bytes, *(const char **)rest, size);
    *(const char **)rest += size;
}

static void visit_gaps(const struct setup *setup, const struct message *message, gap_visitor *visit,
                       void *context)
{
    const struct asynet_record *record = setup->messages[message->view.type].record;

    if (setup->source && !is_built_in(record))
        gaps_visit(record, message->body, setup_extent(setup), visit, context);
}

void codec_encode(const struct setup *setup, const struct message *message, msgpack_sbuffer *buffer)
{
    msgpack_packer packer = {buffer, msgpack_sbuffer_write};
    size_t gap_bytes = 0;

    visit_gaps(setup, message, count_gap, &gap_bytes);
    msgpack_sbuffer_clear(buffer);
    msgpack_pack_array(&packer, ENVELOPE_ITEMS + (gap_bytes > 0));
    msgpack_pack_uint32(&packer, message->serial);
    msgpack_pack_int32(&packer, message->round);
    msgpack_pack_int(&packer, message->view.type);
    pack_value(&packer, setup->messages[message->view.type].record, message->view.body, setup_extent(setup));
    if (gap_bytes) {
        msgpack_pack_bin(&packer, gap_bytes);
        visit_gaps(setup, message, pack_gap, &packer);
    }
}

static bool is_integer(const msgpack_object *object)
{
    return object->type == MSGPACK_OBJECT_POSITIVE_INTEGER || object->type == MSGPACK_OBJECT_NEGATIVE_INTEGER;
}

static bool is_array_of(const msgpack_object *object, size_t count)
{
    return object->type == MSGPACK_OBJECT_ARRAY && object->via.array.size == count;
}

static bool unpack_value(const msgpack_object *object, const struct asynet_record *record, void *value,
                         struct extent extent);

static bool unpack_item(const msgpack_object *object, const struct asynet_field *field, char *item,
                        struct extent extent)
{
    if (field->type == ASYNET_STRUCT)
        return unpack_value(object, field->record, item, extent);
    if (field->type == ASYNET_TEXT && object->type == MSGPACK_OBJECT_STR &&
        object->via.str.size <= field->size)
        memcpy(item, object->via.str.size ? object->via.str.ptr : "", object->via.str.size);
    else if (field_is_double(field) && object->type == MSGPACK_OBJECT_FLOAT64)
        *(double *)item = object->via.f64;
    else if (field->type != ASYNET_TEXT && !field_is_double(field) && is_integer(object))
        item_write(field, item, object->via.i64);
    else
        return false;
    return true;
}

static bool unpack_field(const msgpack_object *object, const struct asynet_field *field, void *value,
                         struct extent extent)
{
    void *member = (char *)value + field->offset;

    if (field->shape == ASYNET_ONE)
        return unpack_item(object, field, member, extent);
    if (field->type == ASYNET_BYTE) {
        any_list *list = member;

        if (object->type != MSGPACK_OBJECT_BIN)
            return false;
        list->at = duplicate(object->via.bin.ptr, object->via.bin.size, 1);
        list->count = list->owner.capacity = (int)object->via.bin.size;
        return true;
    }
    for (size_t i = 0;
         field->shape == ASYNET_MANY && object->type == MSGPACK_OBJECT_ARRAY && i < object->via.array.size;
         i++)
        asynet_append(member, NULL);

    struct items items = field_items(field, value, extent);
    bool valid = is_array_of(object, (size_t)items.count);

    for (int i = 0; valid && i < items.count; i++)
        valid = unpack_item(&object->via.array.ptr[i], field, items.at + (size_t)i * field->size, extent);
    return valid;
}

static bool unpack_value(const msgpack_object *object, const struct asynet_record *record, void *value,
                         struct extent extent)
{
    if (!is_array_of(object, field_count(record)))
        return false;
    FOR_EACH_FIELD (field, record)
        if (!unpack_field(&object->via.array.ptr[field - record->fields], field, value, extent))
            return false;
    return true;
}

static bool unpack_gaps(const struct setup *setup, const msgpack_object_array *envelope,
                        struct message *message)
{
    const msgpack_object *gaps = envelope->size > ENVELOPE_ITEMS ? &envelope->ptr[AT_GAPS] : NULL;
    size_t gap_bytes = 0;

    if (!gaps)
        return true;
    visit_gaps(setup, message, count_gap, &gap_bytes);
    if (gaps->type != MSGPACK_OBJECT_BIN || gaps->via.bin.size != gap_bytes)
        return false;
    visit_gaps(setup, message, unpack_gap, &(const char *){gaps->via.bin.ptr});
    return true;
}

struct message *codec_decode(const struct setup *setup, int32_t arc, const void *bytes, size_t size,
                             msgpack_zone *zone)
{
    msgpack_object root;

    msgpack_zone_clear(zone);
    if (msgpack_unpack(bytes, size, NULL, zone, &root) != MSGPACK_UNPACK_SUCCESS ||
        !(is_array_of(&root, ENVELOPE_ITEMS) || is_array_of(&root, ENVELOPE_ITEMS + 1)))
        return NULL;

    const msgpack_object *items = root.via.array.ptr;

    if (!is_integer(&items[AT_SERIAL]) || !is_integer(&items[AT_ROUND]) || !is_integer(&items[AT_TYPE]) ||
        items[AT_TYPE].via.u64 >= (uint64_t)setup->message_count)
        return NULL;

    int type = (int)items[AT_TYPE].via.u64;
    struct message *message = message_create(setup, topology_tail(&setup->topology, arc), arc, type, NULL);

    message->serial = (uint32_t)items[AT_SERIAL].via.u64;
    message->round = (int32_t)items[AT_ROUND].via.i64;
    if (unpack_value(&items[AT_BODY], setup->messages[type].record, message->body, setup_extent(setup)) &&
        unpack_gaps(setup, &root.via.array, message))
        return message;
    message_release(setup, message);
    return NULL;
}

void codec_encode_state(const struct setup *setup, asynet_id node, const void *state, msgpack_sbuffer *buffer)
{
    msgpack_packer packer = {buffer, msgpack_sbuffer_write};

    msgpack_sbuffer_clear(buffer);
    pack_value(&packer, setup->algorithm->state, state, setup_extent_at(setup, node));
    gaps_visit(setup->algorithm->state, state, setup_extent_at(setup, node), pack_gap, &packer);
}

bool codec_decode_state(const struct setup *setup, asynet_id node, void *state, const char *bytes,
                        size_t size)
{
    const struct asynet_record *record = setup->algorithm->state;
    struct extent extent = setup_extent_at(setup, node);
    msgpack_unpacked unpacked;
    size_t field_bytes = 0, gap_bytes = 0;

    msgpack_unpacked_init(&unpacked);

    bool valid = msgpack_unpack_next(&unpacked, bytes, size, &field_bytes) == MSGPACK_UNPACK_SUCCESS &&
                 unpack_value(&unpacked.data, record, state, extent);

    msgpack_unpacked_destroy(&unpacked);
    gaps_visit(record, state, extent, count_gap, &gap_bytes);
    if (!valid || field_bytes + gap_bytes != size)
        return false;
    gaps_visit(record, state, extent, unpack_gap, &(const char *){bytes + field_bytes});
    return true;
}
