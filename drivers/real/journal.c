#include "drivers/real/journal.h"

#include <unistd.h>

#include "base/numbers.h"
#include "base/os/processes.h"

enum { CAPACITY = 1 << 16 };

struct journal {
    _Alignas(CACHE_LINE) atomic_size_t begun;
    _Alignas(CACHE_LINE) atomic_size_t read;
    struct record records[CAPACITY];
};

struct journal *journal_create(void)
{
    return shared_allocate(sizeof(struct journal));
}

void journal_free(struct journal *journal)
{
    shared_free(journal, sizeof *journal);
}

/* The exchange succeeds only if no other record was begun since before the clock was read. */
struct record *journal_begin(struct journal *journal, int32_t process, int64_t origin_us)
{
    for (;;) {
        size_t read = journal->read, place = journal->begun;
        int64_t time_us = monotonic_us() - origin_us;

        if (place - read >= CAPACITY) {
            usleep(500);
        } else if (atomic_compare_exchange_strong(&journal->begun, &place, place + 1)) {
            struct record *record = &journal->records[place % CAPACITY];

            record->process = process;
            record->time_us = time_us;
            return record;
        }
    }
}

void journal_finish(struct record *record, enum record_kind kind)
{
    atomic_store_explicit(&record->kind, (uint8_t)kind, memory_order_release);
}

const struct record *journal_peek(struct journal *journal)
{
    const struct record *record = &journal->records[journal->read % CAPACITY];
    enum record_kind kind = record->kind;

    return kind == RECORD_UNFINISHED || kind == RECORD_OPEN_STEP ? NULL : record;
}

const struct record *journal_open_step(const struct journal *journal)
{
    const struct record *record = &journal->records[journal->read % CAPACITY];

    return record->kind == RECORD_OPEN_STEP ? record : NULL;
}

void journal_pop(struct journal *journal)
{
    journal_finish(&journal->records[journal->read % CAPACITY], RECORD_UNFINISHED);
    journal->read++;
}

size_t journal_length(const struct journal *journal)
{
    return journal->begun - journal->read;
}

/* A copy is hashed, since the handler may leave out the body or its arrays. */
static uint64_t digest_note(const struct setup *setup, uint64_t digest, int type, const void *body)
{
    const struct asynet_record *record = setup->algorithm->notes[type].record;
    void *copy = value_create(record, body, setup_extent(setup));

    digest = value_hash(record, copy, setup_extent(setup), mix(digest, (uint64_t)type));
    value_free(record, copy, setup_extent(setup));
    return digest;
}

uint64_t journal_digest(const struct setup *setup, uint64_t digest, const struct event *effect)
{
    if (effect->kind == EVENT_SEND)
        return mix(mix(digest, (uint64_t)effect->message->arc), message_hash(setup, effect->message));
    if (effect->kind == EVENT_SET_TIMER)
        return mix(mix(digest, (uint64_t)effect->timer), (uint64_t)effect->due_us);
    if (effect->kind == EVENT_NOTE && setup->source)
        return digest_note(setup, digest, effect->note.type, effect->note.body);
    return digest;
}

uint64_t journal_digest_state(const struct setup *setup, uint64_t digest, asynet_id node, const void *state)
{
    return setup->source ? value_hash(setup->algorithm->state, state, setup_extent_at(setup, node), digest)
                         : digest;
}
