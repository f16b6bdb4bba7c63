#include "engine/node/message.h"

#include <stdlib.h>

#include "base/numbers.h"

enum { POOLED_LINES = 7, LOOSE_MESSAGES = 2000 };

/* Small messages come and go by the million, so their room is kept, in a list for each count of cache lines.
 */
static struct message *spares[POOLED_LINES];

/* Not const, or gcc would zero each message with an instruction that is slower than this copy. */
static struct message blank = {.references = 1, .colour = UNKNOWN_COLOUR};

static size_t lines_for(const struct asynet_record *record)
{
    return (sizeof(struct message) + (record ? record->size : 0) + CACHE_LINE - 1) / CACHE_LINE;
}

/* Once there are many, they are cut from large blocks, where each begins at a cache line. */
static __attribute__((noinline)) struct message *new_room(size_t lines)
{
    static char *block;
    static size_t loose, left;
    size_t bytes = lines * CACHE_LINE;

    if (lines >= POOLED_LINES || loose++ < LOOSE_MESSAGES)
        return reallocate(NULL, 1, bytes);
    if (left < bytes)
        block = allocate(1, left = HUGE_PAGE);
    left -= bytes;
    return (struct message *)(block + left);
}

static struct message *make_room(size_t lines)
{
    struct message *message = lines < POOLED_LINES ? spares[lines] : NULL;

    if (!message)
        return new_room(lines);
    spares[lines] = message->next;
    return message;
}

static void give_up_room(struct message *message, size_t lines)
{
    if (lines >= POOLED_LINES) {
        free(message);
        return;
    }
    message->next = spares[lines];
    spares[lines] = message;
}

struct message *message_create(const struct setup *setup, asynet_id from, int32_t arc, int type,
                               const void *body)
{
    const struct topology *topology = &setup->topology;
    const struct asynet_record *record = setup->messages[type].record;
    struct message *message = make_room(lines_for(record));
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
    give_up_room(message, lines_for(record));
}

uint64_t message_hash(const struct setup *setup, const struct message *message)
{
    return value_hash(setup->messages[message->view.type].record, message->body, setup_extent(setup),
                      mix((uint64_t)message->view.type, (uint64_t)message->round));
}
