#include "runtime/message.h"

#include <stdlib.h>

#include "base/numbers.h"

struct message *message_create(const struct setup *setup, asynet_id from, int32_t arc, int type,
                               const void *body)
{
    const struct topology *topology = &setup->topology;
    const struct asynet_record *record = setup->messages[type].record;
    struct message *message = reallocate(NULL, 1, sizeof *message + (record ? record->size : 0));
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

void message_release(const struct setup *setup, struct message *message)
{
    if (--message->references)
        return;
    if (message->view.body)
        value_release(setup->messages[message->view.type].record, message->body, setup_extent(setup));
    free(message->past);
    free(message);
}

uint64_t message_hash(const struct setup *setup, const struct message *message)
{
    return value_hash(setup->messages[message->view.type].record, message->body, setup_extent(setup),
                      mix((uint64_t)message->view.type, (uint64_t)message->round));
}
