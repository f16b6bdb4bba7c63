/* For algorithms whose root finds out that some work is over, and the checks that it is right. */
#ifndef ALGORITHMS_ASYNC_SHARED_ENDING_H
#define ALGORITHMS_ASYNC_SHARED_ENDING_H

#include <asynet/asynet.h>

/* The algorithm's `.notes`: the root's declaration is the only one. */
extern const struct asynet_note_type ending_notes[];

void ending_declare(struct asynet_node *node);

bool ending_is_now(const struct asynet_run *run);  /* it was declared in the latest step */
int64_t ending_time(const struct asynet_run *run); /* or ASYNET_NONE */

/* Violated if the end is declared in this step, while a message of this type is on its way. */
void ending_check_none_in_flight(struct asynet_run *run, int type, const char *noun);
/* The same for messages of any type. With no timers, nothing can happen after such an end. */
void ending_check_quiescent(struct asynet_run *run);
/* Violated if the root has not declared the end. */
void ending_check_declared(struct asynet_run *run);

/* `facts.ended_ms` */
void ending_measure(struct asynet_run *run);
/* The same, and holds it to a time bound. */
void ending_expect_by(struct asynet_run *run, int64_t most_us, const char *formula);

#endif
