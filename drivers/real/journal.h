/* What the processes of a real run did, in order of time, in memory that they share with the launcher.
 *
 * A record names only the cause of a step, and a digest of its effects (for a user's algorithm, also of its
 * notes and the new state): handlers are deterministic, so the launcher gets the rest by running them again.
 * A writer takes its place and reads the clock in one atomic move, and finishes the record before any
 * datagram of the step leaves. */
#ifndef DRIVERS_REAL_JOURNAL_H
#define DRIVERS_REAL_JOURNAL_H

#include <stdatomic.h>

#include "engine/node/event.h"

enum record_kind {
    RECORD_UNFINISHED,
    RECORD_TICK,      /* only that time has passed */
    RECORD_STEP,      /* index: the timer or the arc; number: the message's serial */
    RECORD_DATAGRAM,  /* index: the arc; the rest as in its event */
    RECORD_ANSWER,    /* number: the roll call */
    RECORD_DEATH,     /* as planned */
    RECORD_STOP,      /* the process is about to be stopped, */
    RECORD_CONTINUE,  /* and runs again */
    RECORD_OPEN_STEP, /* unfinished too: its cause is written, and its handler is running */
};

struct record {
    _Atomic uint8_t kind;
    uint8_t event; /* an event_kind */
    union {
        bool has_failed;
        bool is_retransmission;
    };
    bool is_ack;
    int32_t process;
    union {
        asynet_id node;
        uint32_t epoch;
    };
    int32_t index;
    int64_t time_us, number;
    union {
        int64_t bytes, delay_us;
    };
    union {
        struct {
            uint64_t message_hash, digest;
        };
        struct {
            uint64_t cargo_begin, cargo_end;
        };
    };
};

struct journal;

struct journal *journal_create(void);
void journal_free(struct journal *journal);

/* Waits while the journal is full. The time is monotonic_us() less `origin_us`. */
struct record *journal_begin(struct journal *journal, int32_t process, int64_t origin_us);
void journal_finish(struct record *record, enum record_kind kind);

/* For the one reader. NULL if the next record is not there or not finished. */
const struct record *journal_peek(struct journal *journal);
void journal_pop(struct journal *journal);
/* The step that holds up the reader, as it has begun and not ended; or NULL. */
const struct record *journal_open_step(const struct journal *journal);
size_t journal_length(const struct journal *journal);

/* Folds what a handler did into a step's digest. */
uint64_t journal_digest(const struct setup *setup, uint64_t digest, const struct event *effect);
/* Last, the state that the step left. Only what has a field counts, as padding and pointers differ from one
 * process to the next. */
uint64_t journal_digest_state(const struct setup *setup, uint64_t digest, asynet_id node, const void *state);

#endif
