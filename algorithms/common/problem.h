/* What the problems share, so that none of them vouches for what it had no way to see. */
#ifndef ALGORITHMS_COMMON_PROBLEM_H
#define ALGORITHMS_COMMON_PROBLEM_H

#include <asynet/asynet.h>

/* Whether the state has a field of this name that asynet_read() can make sense of. */
bool problem_can_read(const struct asynet_run *run, const char *name);

/* Each of these gives a verdict when it is false: violated for the first, and undecided for the second. */
bool problem_require_field(struct asynet_run *run, const char *name);
bool problem_require_correct_node(struct asynet_run *run);

/* "node 3", as a witness: with the step of the note, or with its latest step that has the bookmark. */
const char *problem_witness_note(struct asynet_run *run, const struct asynet_note *note);
const char *problem_witness(struct asynet_run *run, asynet_id id, const char *bookmark);

/* For the proof of a property that only correct nodes are held to: "; nothing is asked of 2 faulty nodes". */
const char *problem_tell_excused(struct asynet_run *run);

#endif
