/* What has changed in a node's state since its trace last told of it. So that a trace grows as its run does,
 * a long field is looked at only every few steps, and a long list is mostly told by its edits. */
#ifndef ENGINE_TRACE_CHANGES_H
#define ENGINE_TRACE_CHANGES_H

#include "engine/run/run.h"

struct changes {
    const struct asynet_run *run;
    bool uses_edits;
    size_t node_count, field_count;
    struct told_field *fields; /* per node and field of its state */
    json_t *documents;         /* if the state is one: an array of each node's, as last told */
    json_t *debts;             /* likewise: for each member, the items in its edits since it was told whole */
};

void changes_init(struct changes *changes, const struct asynet_run *run, bool uses_edits);
void changes_free(struct changes *changes);

/* The members of a `state` event, or NULL if there is nothing to tell. `in_full` looks at every field, and
 * leaves none that `state` alone would give wrongly. */
json_t *changes_take(struct changes *changes, asynet_id node, bool in_full);
/* Every field, as if none had been told. */
json_t *changes_take_all(struct changes *changes, asynet_id node);

#endif
