/* One node's part in a breadth-first search and the convergecast that follows it.
 *
 * A node marked in one round searches all its out-neighbours in the next. Each search gets one reply: a
 * nonparent at once, or a parent when the subtree below is done. */
#ifndef ALGORITHMS_ROUNDS_SHARED_BFS_H
#define ALGORITHMS_ROUNDS_SHARED_BFS_H

#include <asynet/asynet.h>

struct wave {
    asynet_port parent;
    int unanswered; /* searches */
    int64_t depth;  /* none until the node is marked */
};

/* For the record of a struct whose first member is a wave. */
#define WAVE_FIELDS                                                                                 \
    ASYNET_FIELD(struct wave, parent, ASYNET_PORT), ASYNET_FIELD(struct wave, depth, ASYNET_MAYBE), \
        ASYNET_FIELD(struct wave, unanswered, ASYNET_INT, .hidden = true)

static inline bool wave_is_marked(const struct wave *wave)
{
    return wave->depth != ASYNET_NONE;
}

static inline bool wave_is_done(const struct wave *wave)
{
    return wave_is_marked(wave) && wave->unanswered <= 0;
}

/* Takes this parent, no port at the root, and sends the given search. The round's number is the depth. */
static inline void wave_mark(struct asynet_node *node, struct wave *wave, asynet_port parent, int type,
                             const void *search)
{
    *wave = (struct wave){.parent = parent, .depth = asynet_round(node)};
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        wave->unanswered += asynet_can_send(node, port);
    asynet_send_all(node, type, search);
}

/* Counts a reply. True if it is the last, and there is a parent to tell. */
static inline bool wave_take_reply(struct wave *wave)
{
    return --wave->unanswered == 0 && wave->parent != ASYNET_NO_PORT;
}

/* The rounds until the root is done, with two-way links: out, a search and its reply at the rim, and back. */
static inline int64_t wave_rounds(int64_t height)
{
    return height ? 2 * height + 2 : 0;
}

#endif
