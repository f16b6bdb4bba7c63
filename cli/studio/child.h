/* A process of the studio's, with all that it starts. It inherits no connection, and what it prints is kept
 * as its remarks. */
#ifndef CLI_STUDIO_CHILD_H
#define CLI_STUDIO_CHILD_H

#include <poll.h>
#include <sys/types.h>

#include "base/failure.h"

/* The child's only descriptors, beyond the standard ones. */
enum { CHILD_OUTPUT = 3, CHILD_GIFT };

typedef VECTOR(struct pollfd) poll_list;

/* It starts as zeros. */
struct child {
    pid_t id;   /* 0 unless it runs */
    int output; /* the other end of CHILD_OUTPUT; a read does not wait */
    int remarks;
};

/* As fork(2). `gift` becomes CHILD_GIFT, unless it is 0. */
pid_t child_fork(struct child *child, int gift, struct failure *failure);
void child_watch(const struct child *child, poll_list *list);
/* Both kill it. The first waits, and gives its wait status. */
int child_await(struct child *child);
void child_stop(struct child *child);
/* Stops it too. */
void child_free(struct child *child);

/* What was written to a child's `remarks`, or in the child to standard error; for the caller to free. */
char *remarks_read(int descriptor);

/* Those that were stopped. */
void children_reap(bool waits);

#endif
