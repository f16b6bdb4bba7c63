/* A message between nodes. Its holders share it by counting references, and none changes its body. */
#ifndef ENGINE_NODE_MESSAGE_H
#define ENGINE_NODE_MESSAGE_H

#include "engine/scenario/setup.h"

enum { UNKNOWN_COLOUR = -1 };

struct message {
    struct asynet_message view;
    int32_t arc;
    uint32_t serial; /* on its arc, from 0 after either end restarts */
    int32_t round;
    int32_t references;
    int64_t hold_us; /* a planned delay on top of the link's */
    bool dropped;    /* a planned loss */

    /* The rest is the observer's knowledge, and does not travel. */
    bool in_flight, doubtful, delivered, lost;
    bool is_copy;   /* that a search made of one which it delivered */
    int32_t colour; /* how many snapshots its sender had recorded */
    uint32_t sent_step;
    int64_t id, sent_us;
    union {
        int64_t due_us;  /* for the simulator */
        uint64_t digest; /* for a search */
    };
    struct message *next, *previous; /* in flight on the same arc, in a circle */
    int32_t *past;                   /* as in struct asynet_note */

    _Alignas(8) char body[];
};

struct message *message_create(const struct setup *setup, asynet_id from, int32_t arc, int type,
                               const void *body);
void message_destroy(const struct setup *setup, struct message *message);
uint64_t message_hash(const struct setup *setup, const struct message *message); /* of what travels */

static inline void message_release(const struct setup *setup, struct message *message)
{
    if (!--message->references)
        message_destroy(setup, message);
}

static inline struct message *message_share(struct message *message)
{
    message->references++;
    return message;
}

#endif
