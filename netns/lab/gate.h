/* How a user's other terminals find a lab by its name. The gate is an abstract socket, which is no file and
 * goes with its process. It only says where the lab is: the kernel decides who may enter those namespaces,
 * and lets no other user in. */
#ifndef NETNS_LAB_GATE_H
#define NETNS_LAB_GATE_H

#include <uv.h>

#include "base/failure.h"

struct gate {
    int socket;
    uv_poll_t poll;
};

/* Before the process leaves the host's network. */
bool gate_claim(struct gate *gate, const char *name, struct failure *failure);
/* For the keeper, once the lab is built. */
bool gate_open(struct gate *gate, uv_loop_t *loop, struct failure *failure);

/* After this, the children of this process are in the lab, and can call lab_join(). */
bool gate_enter(const char *name, struct failure *failure);

#endif
