/* Child processes that cannot outlive their parent, and memory shared with them. */
#ifndef BASE_OS_PROCESSES_H
#define BASE_OS_PROCESSES_H

#include <sys/types.h>

#include "base/failure.h"
#include "base/units.h"

/* As fork(2). The child is killed when its parent ends, and leaves Ctrl-C to it. */
pid_t process_fork(struct failure *failure);
/* Returns its wait status. */
int process_wait(pid_t child);
int process_wait_or_end(pid_t child); /* the same, but Ctrl-C and its kin end the child */
/* Kills and reaps those of the children whose id is positive. */
void processes_end(pid_t *children, size_t count);
/* "exited with status 1", "was killed by SIGSEGV" */
struct shown process_fate(int wait_status);
/* As a shell gives it. */
int process_exit_status(int wait_status);
int processor_count(void);

/* Raises this process's limit on open files as far as needed, if it may. */
bool reserve_descriptors(size_t count, struct failure *failure);
/* Likewise for the main thread's stack. */
void reserve_stack(size_t bytes);

/* False if so much is more than the machine has, or than this process may use. */
bool check_memory(double bytes, struct failure *failure);
double peak_memory(void); /* in bytes */

void *shared_allocate(size_t size) __attribute__((returns_nonnull)); /* zeroed */
void shared_free(void *memory, size_t size);

#endif
