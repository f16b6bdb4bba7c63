/* Something that happened in a run. A stepper tells these to its owner, and a world tells them to its
 * listeners. engine/trace/events.c says what each kind is called, and how it is written down. */
#ifndef ENGINE_NODE_EVENT_H
#define ENGINE_NODE_EVENT_H

#include "engine/node/message.h"

/* Each with the members that it fills in. */
enum event_kind {
    EVENT_START,
    EVENT_DELIVER,    /* message */
    EVENT_TIMER,      /* timer */
    EVENT_SEND,       /* message */
    EVENT_SET_TIMER,  /* timer, due_us */
    EVENT_DRAW,       /* draw */
    EVENT_CLOCK,      /* reading_us */
    EVENT_NOTE,       /* note */
    EVENT_ROUND,      /* round */
    EVENT_LATE,       /* message, whose round was over */
    EVENT_RECORD,     /* snapshot */
    EVENT_CUT_BROKEN, /* message, left_after_cut */
    EVENT_STEP_END,
    EVENT_CRASH,    /* while_sending */
    EVENT_FAULT,    /* fault */
    EVENT_LOSE,     /* message, why */
    EVENT_DATAGRAM, /* datagram, as it leaves */
    EVENT_ARRIVAL,  /* datagram */
    EVENT_KINDS
};

/* A part of what is sent over an arc: bytes of the stream or, on a raw channel, the serials of messages. */
struct cargo {
    uint32_t epoch;
    uint64_t begin, end; /* the end is not in it */
};

/* Below the channel. */
struct datagram_event {
    int32_t arc;
    int32_t bytes;          /* as it leaves */
    bool is_retransmission; /* likewise */
    int64_t number;         /* on its arc */
    int64_t delay_us;       /* as it arrives */
    struct cargo cargo;     /* as it leaves */
    bool is_ack;            /* likewise: it carries an acknowledgement, and no cargo */
};

struct event {
    enum event_kind kind;
    asynet_id node;
    union {
        struct message *message;
        const struct fault *fault;
        const struct datagram_event *datagram;
        int timer;
    };
    union {
        int64_t due_us, reading_us;
        struct {
            int64_t value, below;
        } draw;
        struct {
            int type;
            const void *body;
        } note;
        struct {
            int number;
            bool has_work;
        } round;
        int snapshot;
        bool left_after_cut, while_sending;
        const char *why;
    };
};

struct listener {
    void (*hear)(void *context, const struct event *event);
    void *context;
};

#endif
