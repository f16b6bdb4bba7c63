/* A part of a run lists its state once, in a function that names each member to a walk. What the walk does
 * with the members depends on its mode: so the same list saves, restores and hashes them. */
#ifndef ENGINE_NODE_WALK_H
#define ENGINE_NODE_WALK_H

#include <string.h>

#include "engine/node/message.h"

enum walk_mode {
    WALK_SAVE,
    WALK_RESTORE,
    WALK_HASH,
    WALK_SURVEY, /* only tells of each member, so that a test can find one that is left out */
};

enum role {
    KEY,     /* copied and hashed: it can change what happens next, or a verdict */
    IMPLIED, /* copied; it follows from the keys */
    UNSEEN,  /* copied; it serves reports, or only as a name, so states that differ in it alone are one */
    FIXED,   /* no state: it is set before the run, lasts only a step, or is not used in a search */
    BY_HAND, /* copied and hashed by the code beside it */
};

/* What the checks and the algorithm can tell apart, beyond what they always can. */
struct sight {
    bool time, sending_times, steps, broken_axioms;
};

/* Where a walk saves to. It starts as zeros. */
struct walk_stack {
    char *bytes;
    size_t used, capacity;
    VECTOR(struct message *) held; /* a reference to each message that is named in it */
};

struct surveyed_member {
    const char *name;
    enum role role;
    const void *member, *contents; /* they differ for an array, whose member is a pointer */
    size_t member_size, contents_size;
};

struct walk {
    enum walk_mode mode;
    const struct setup *setup;
    struct walk_stack *stack;
    char *at, *end; /* in the stack's bytes */
    uint64_t hash;
    struct sight sight;
    void (*survey)(void *context, const struct surveyed_member *member);
    void *context;
};

#define WALK(walk, member, role) \
    walk_member(                 \
        walk, (struct surveyed_member){#member, role, &(member), &(member), sizeof(member), sizeof(member)})
#define WALK_ARRAY(walk, pointer, count, role)                                                      \
    walk_member(walk, (struct surveyed_member){#pointer, role, &(pointer), pointer, sizeof(void *), \
                                               (size_t)(count) * sizeof(*(pointer))})

/* Quicker than mix(), and as good once finish_folding() has ended the chain. */
static inline uint64_t fold(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    return hash ^ hash >> 29;
}

static inline uint64_t finish_folding(uint64_t hash)
{
    return random_next(&(struct random){hash});
}

static inline void walk_fold(struct walk *walk, uint64_t value)
{
    if (walk->mode == WALK_HASH)
        walk->hash = fold(walk->hash, value);
}

static inline bool walk_copies(const struct walk *walk)
{
    return walk->mode == WALK_SAVE || walk->mode == WALK_RESTORE;
}

/* Makes room for `more` bytes after the first `used`, and returns where they go. */
char *walk_stack_grow(struct walk_stack *stack, size_t used, size_t more) __attribute__((noinline));

/* For saving or restoring, from so many bytes into the stack. */
static inline struct walk walk_from(enum walk_mode mode, const struct setup *setup, struct walk_stack *stack,
                                    size_t offset)
{
    if (!stack->bytes)
        walk_stack_grow(stack, 0, 1);
    return (struct walk){mode, setup, stack, stack->bytes + offset, stack->bytes + stack->capacity};
}

static inline size_t walk_offset(const struct walk *walk)
{
    return (size_t)(walk->at - walk->stack->bytes);
}

/* A walk whose address is never given away can stay in registers. So a copy is lent, and this takes over how
 * far it came. */
static inline void walk_catch_up(struct walk *walk, const struct walk *lent)
{
    walk->at = lent->at;
    walk->end = lent->end;
    walk->hash = lent->hash;
}

static inline void walk_copy(struct walk *walk, void *part, size_t size)
{
    if (!size || !walk_copies(walk))
        return;
    if (walk->mode == WALK_SAVE && __builtin_expect(size > (size_t)(walk->end - walk->at), 0)) {
        walk->at = walk_stack_grow(walk->stack, (size_t)(walk->at - walk->stack->bytes), size);
        walk->end = walk->stack->bytes + walk->stack->capacity;
    }
    if (walk->mode == WALK_SAVE)
        memcpy(walk->at, part, size);
    else
        memcpy(part, walk->at, size);
    walk->at += size;
}

static inline void walk_member(struct walk *walk, struct surveyed_member member)
{
    if (walk->mode == WALK_SURVEY)
        walk->survey(walk->context, &member);
    if (member.role == FIXED || member.role == BY_HAND || !member.contents)
        return;
    walk_copy(walk, (void *)member.contents, member.contents_size);
    for (size_t at = 0; walk->mode == WALK_HASH && member.role == KEY && at < member.contents_size;
         at += sizeof(uint64_t)) {
        size_t left = member.contents_size - at;
        uint64_t word = 0;

        if (left >= sizeof word)
            memcpy(&word, (const char *)member.contents + at, sizeof word);
        else
            memcpy(&word, (const char *)member.contents + at, left);
        walk_fold(walk, word);
    }
}

/* Gives the number that was saved. */
static inline size_t walk_count(struct walk *walk, size_t count)
{
    walk_copy(walk, &count, sizeof count);
    return count;
}

/* Unless restoring: keeps a reference to the message, if the walk saves. */
static inline void walk_keep_message(struct walk *walk, struct message *message)
{
    if (walk->mode != WALK_SAVE)
        return;
    walk_copy(walk, &message, sizeof(struct message *));
    PUSH(walk->stack->held, message_share(message));
}

/* When restoring: gives a reference to the message that was kept. */
static inline struct message *walk_take_message(struct walk *walk)
{
    struct message *message;

    memcpy(&message, walk->at, sizeof(struct message *));
    walk->at += sizeof(struct message *);
    return message_share(message);
}

/* Copies or hashes a declared value. A user's is taken whole, with any member that lacks a field. */
void walk_value(struct walk *walk, const struct asynet_record *record, void *value, struct extent extent);
uint64_t hash_whole_value(const struct setup *setup, const struct asynet_record *record, const void *value,
                          struct extent extent, uint64_t hash);

#endif
