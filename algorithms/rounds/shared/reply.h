/* Replies to searches, on a graph that may have one-way links. A reply cannot go back up such a link, so it
 * floods the network until it finds the searcher. */
#ifndef ALGORITHMS_ROUNDS_SHARED_REPLY_H
#define ALGORITHMS_ROUNDS_SHARED_REPLY_H

#include <asynet/asynet.h>

/* The algorithm's table of messages begins with these. */
enum { SEARCH, PARENT, NONPARENT, FLOODED_REPLY };

struct flooded_reply {
    asynet_id from, to;
    bool parent; /* or else nonparent */
};

static const struct asynet_record flooded_reply_record =
    ASYNET_RECORD(struct flooded_reply, ASYNET_FIELD(struct flooded_reply, from, ASYNET_NODE),
                  ASYNET_FIELD(struct flooded_reply, to, ASYNET_NODE),
                  ASYNET_FIELD(struct flooded_reply, parent, ASYNET_BOOL));

/* Each node keeps those that it has seen, so that it passes each on only once. */
typedef ASYNET_LIST(struct flooded_reply) flooded_replies;

typedef void reply_handler(struct asynet_node *node, asynet_port from, const void *body);

/* Sends PARENT or NONPARENT to this neighbour: over the link if it leads there, and else by a flood. */
void reply_send(struct asynet_node *node, flooded_replies *seen, asynet_port to, int type);

/* Passes a flooded reply on. If it is for this node, a handler gets it as if it had come over the link. */
void reply_relay(struct asynet_node *node, flooded_replies *seen, const struct flooded_reply *reply,
                 reply_handler *on_parent, reply_handler *on_nonparent);

#endif
