#include "engine/node/message.h"

#include <stdlib.h>

#include "base/numbers.h"

enum { WORD = 8, POOLED_WORDS = 32 };

/* Small messages come and go by the million, so their room is kept, in a list for each size of body. */
static struct message *spares[POOLED_WORDS];

/* Not const, or gcc would zero each message with an instruction that is slower than this copy. */
static struct message blank = {.references = 1, .colour = UNKNOWN_COLOUR};

static size_t body_words(const struct asynet_record *record)
{
    return record ? (record->size + WORD - 1) / WORD : 0;
}

static struct message *make_room(size_t words)
{
    struct message *message = words < POOLED_WORDS ? spares[words] : NULL;

    if (!message)
        return reallocate(NULL, 1, sizeof *message + words * WORD);
    spares[words] = message->next;
    return message;
}

static void give_up_room(struct message *message, size_t words)
{
    if (words >= POOLED_WORDS) {
        free(message);
        return;
    }
    message->next = spares[words];
    spares[words] = message;
}

struct message *message_create(const struct setup *setup, asynet_id from, int32_t arc, int type,
                               const void *body)
{
    const struct topology *topology = &setup->topology;
    const struct asynet_record *record = setup->messages[type].record;
    struct message *message = make_room(body_words(record));
    asynet_id to = topology->head[arc];

    *message = blank;
    message->view = (struct asynet_message){from, to, topology->reverse[arc] - topology->first_arc[to], type,
                                            record ? message->body : NULL};
    message->arc = arc;
    if (record)
        value_copy(record, message->body, body, setup_extent(setup));
    return message;
}

void message_destroy(const struct setup *setup, struct message *message)
{
    const struct asynet_record *record = setup->messages[message->view.type].record;

    if (message->past)
        free(message->past);
    if (record)
        value_release(record, message->body, setup_extent(setup));
    give_up_room(message, body_words(record));
}

uint64_t message_hash(const struct setup *setup, const struct message *message)
{
    return value_hash(setup->messages[message->view.type].record, message->body, setup_extent(setup),
                      mix((uint64_t)message->view.type, (uint64_t)message->round));
}
