#include "algorithms/common/problem.h"

bool problem_can_read(const struct asynet_run *run, const char *name)
{
    const struct asynet_field *field = asynet_find_field(run, name);

    return field && field->shape == ASYNET_ONE && field->type != ASYNET_REAL && field->type != ASYNET_TEXT &&
           field->type != ASYNET_STRUCT && field->type != ASYNET_WEIGHT;
}

bool problem_require_field(struct asynet_run *run, const char *name)
{
    if (!asynet_find_field(run, name))
        asynet_violated(run, "the state has no field \"%s\"", name);
    else if (!problem_can_read(run, name))
        asynet_violated(run, "the state's field \"%s\" is not a single whole number", name);
    return problem_can_read(run, name);
}

bool problem_require_correct_node(struct asynet_run *run)
{
    bool found = asynet_faulty_nodes(run) < asynet_nodes(run);

    if (!found)
        asynet_undecided(run, "no node is correct, so there was nothing to check");
    return found;
}

static const char *witness_node(struct asynet_run *run, asynet_id id, int64_t step)
{
    return asynet_witness_step(run, id, step, asynet_text(run, "node %s", asynet_name(run, id)));
}

const char *problem_witness_note(struct asynet_run *run, const struct asynet_note *note)
{
    return witness_node(run, note->node, note->step);
}

const char *problem_witness(struct asynet_run *run, asynet_id id, const char *bookmark)
{
    return witness_node(run, id, asynet_bookmarked(run, id, bookmark));
}

const char *problem_tell_excused(struct asynet_run *run)
{
    int faulty = asynet_faulty_nodes(run);

    return faulty ? asynet_text(run, "; nothing is asked of %s", asynet_count(run, faulty, "faulty node"))
                  : "";
}
