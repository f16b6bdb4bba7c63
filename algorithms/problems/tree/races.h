/* What the report of a tree needs to know of the messages that raced to each node. */
#ifndef ALGORITHMS_PROBLEMS_TREE_RACES_H
#define ALGORITHMS_PROBLEMS_TREE_RACES_H

#include <asynet/asynet.h>

/* How the tree came to one node, and what it beat there. The *rival* is the first message from the sender
 * nearest the root. A message is *prompt* if it was passed on without a wait all the way from the root. */
struct race {
    int64_t last_message; /* the number of the latest one, once the node had chosen */
    int64_t rival_us;
    asynet_id rival;
    int level, rival_level; /* 1 for the root, and 0 for none */
    bool is_prompt, rival_is_prompt, rival_came_first;
};

/* Per node; or NULL, in a very large network. */
struct race *races_of(struct asynet_run *run);
/* After every step. `chosen` is the port of a parent that the step chose, or no port. */
void races_observe(struct asynet_run *run, asynet_port chosen);

#endif
