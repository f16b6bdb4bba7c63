/* Something that happened in a run. Hosts tell these to their owner, and a world tells them to its listeners.
 */
#ifndef ENGINE_NODE_EVENT_H
#define ENGINE_NODE_EVENT_H

#include "engine/node/message.h"

enum event_kind {
    /* A step begins with one of these three. */
    EVENT_START,
    EVENT_DELIVER, /* message */
    EVENT_TIMER,   /* index */
    /* What the node does in it. */
    EVENT_SEND,       /* message */
    EVENT_SET_TIMER,  /* index; number: when it is due */
    EVENT_DRAW,       /* number, below `bound` */
    EVENT_CLOCK,      /* number */
    EVENT_NOTE,       /* index, body */
    EVENT_ROUND,      /* number: the round that begins; flag: the node has work pending */
    EVENT_LATE,       /* message: its round was over */
    EVENT_RECORD,     /* number: the snapshot for which it records its state */
    EVENT_CUT_BROKEN, /* message; flag: it was sent after the cut */
    EVENT_STEP_END,
    /* What befalls it. */
    EVENT_CRASH, /* flag: within a step, after a send */
    EVENT_FAULT, /* fault */
    EVENT_LOSE,  /* message, text: why */
    /* Below the channel. index: the arc; number: the datagram's, on that arc. */
    EVENT_DATAGRAM, /* bound: its size; flag: it is a retransmission */
    EVENT_ARRIVAL,  /* bound: how long it took */
};

struct event {
    enum event_kind kind;
    asynet_id node;
    int32_t index;
    bool flag;
    int64_t number, bound;
    union {
        struct message *message;
        const struct fault *fault;
        const void *body;
    };
    const char *text;
};

struct listener {
    void (*hear)(void *context, const struct event *event);
    void *context;
};

#endif
