#include "engine/node/message.h"

#include <stdlib.h>

#include "base/numbers.h"

/* Messages without a body are all of one size, and come and go by the million. */
static struct message *spares;

static struct message *make_room(const struct asynet_record *record)
{
    struct message *message = spares;

    if (record || !message)
        return reallocate(NULL, 1, sizeof *message + (record ? record->size : 0));
    spares = message->next;
    return message;
}

struct message *message_create(const struct setup *setup, asynet_id from, int32_t arc, int type,
                               const void *body)
{
    const struct topology *topology = &setup->topology;
    const struct asynet_record *record = setup->messages[type].record;
    struct message *message = make_room(record);
    asynet_id to = topology->head[arc];

    *message = (struct message){
        .view = {from, to, topology->reverse[arc] - topology->first_arc[to], type,
                 record ? message->body : NULL},
        .arc = arc,
        .references = 1,
        .colour = UNKNOWN_COLOUR,
    };
    if (record)
        value_copy(record, message->body, body, setup_extent(setup));
    return message;
}

void message_destroy(const struct setup *setup, struct message *message)
{
    if (message->past)
        free(message->past);
    if (message->view.body) {
        value_release(setup->messages[message->view.type].record, message->body, setup_extent(setup));
        free(message);
    } else {
        message->next = spares;
        spares = message;
    }
}

uint64_t message_hash(const struct setup *setup, const struct message *message)
{
    return value_hash(setup->messages[message->view.type].record, message->body, setup_extent(setup),
                      mix((uint64_t)message->view.type, (uint64_t)message->round));
}
