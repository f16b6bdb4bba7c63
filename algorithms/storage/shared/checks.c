#include "algorithms/storage/shared/checks.h"

#include <string.h>

#include "algorithms/common/problem.h"

const struct store_state *storage_state(const struct asynet_run *run, asynet_id id)
{
    return asynet_state_of(run, id);
}

int64_t storage_invocations(const struct asynet_run *run, enum operation_function function, asynet_id node)
{
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);
    int64_t invocations = 0;

    for (int i = 0; i < count; i++)
        invocations += notes[i].type == NOTE_INVOKE && (node == ASYNET_NO_NODE || notes[i].node == node) &&
                       ((const struct operation *)notes[i].body)->function == function;
    return invocations;
}

static bool is_serving(const struct asynet_run *run, asynet_id id)
{
    return asynet_is_up(run, id) && !asynet_is_byzantine(run, id);
}

/* Member by member: a store whose own order of versions is wrong must not be its own judge. */
static bool is_same_version(const struct version *a, const struct version *b)
{
    return strcmp(a->key, b->key) == 0 && strcmp(a->value, b->value) == 0 && a->counter == b->counter &&
           a->writer == b->writer;
}

static bool hold_the_same(const version_list *a, const version_list *b)
{
    for (int i = 0; a->count == b->count && i < a->count; i++)
        if (!is_same_version(&a->at[i], &b->at[i]))
            return false;
    return a->count == b->count;
}

asynet_id storage_divergent_node(struct asynet_run *run, asynet_id *other)
{
    const asynet_id *sides = asynet_components(run);
    asynet_id *first_of_side = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *first_of_side);

    for (asynet_id id = asynet_nodes(run) - 1; id >= 0; id--)
        if (is_serving(run, id))
            first_of_side[sides[id]] = id;
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        if (!is_serving(run, id))
            continue;
        *other = first_of_side[sides[id]];
        if (!hold_the_same(&storage_state(run, id)->replica, &storage_state(run, *other)->replica))
            return id;
    }
    return ASYNET_NO_NODE;
}

/* Replicas that keep nothing would be the same too. */
/* Or NULL. */
static const struct asynet_note *latest_note(const struct asynet_run *run, asynet_id id)
{
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);

    while (count--)
        if (notes[count].node == id)
            return &notes[count];
    return NULL;
}

const char *storage_witness_client(struct asynet_run *run, const struct asynet_note *note)
{
    return asynet_witness_step(run, note->node, note->step,
                               asynet_text(run, "the client at %s", asynet_name(run, note->node)));
}

static void check_writes_are_kept(struct asynet_run *run)
{
    int count;

    for (const struct asynet_note *note = asynet_notes(run, &count); count--; note++) {
        const struct operation *operation = note->body;

        if (note->type == NOTE_RETURN && operation->function == OPERATION_WRITE &&
            asynet_is_correct(run, note->node) &&
            !replica_get(&storage_state(run, note->node)->replica, operation->key).counter) {
            asynet_violated(run, "%s wrote %s, but its replica has no such key",
                            storage_witness_client(run, note), operation->key);
            return;
        }
    }
}

void storage_check_convergence(struct asynet_run *run)
{
    asynet_id other, id = storage_divergent_node(run, &other);

    if (id != ASYNET_NO_NODE)
        asynet_violated(run, "the replicas of nodes %s and %s differ", asynet_name(run, other),
                        asynet_name(run, id));
    else
        check_writes_are_kept(run);
}

/* Itself included. Replicas do not pass one another's questions on. */
static int replicas_in_reach(const struct asynet_run *run, asynet_id id)
{
    const struct asynet_node *node = asynet_node(run, id);
    int count = 1;

    for (asynet_port port = 0; port < asynet_degree(node); port++)
        count += is_serving(run, asynet_neighbour(node, port)) && !asynet_is_cut(run, id, port);
    return count;
}

void storage_check_availability(struct asynet_run *run, int quorum)
{
    int excused = 0;

    if (!problem_require_correct_node(run))
        return;
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct client *client = &storage_state(run, id)->client;

        if (!asynet_is_correct(run, id) || client->phase == CLIENT_DONE || client->phase == CLIENT_GAVE_UP)
            continue;
        if (replicas_in_reach(run, id) < quorum)
            excused++;
        else if (client->phase == CLIENT_WAITING && latest_note(run, id))
            asynet_violated(
                run, "%s has no answer to its %s of %s", storage_witness_client(run, latest_note(run, id)),
                client->operation.function == OPERATION_WRITE ? "write" : "read", client->operation.key);
        else
            asynet_violated(run, "the client at %s has more to do", asynet_name(run, id));
    }
    if (excused)
        asynet_holds(run, "all were answered but %s with no majority in reach",
                     asynet_count(run, excused, "client"));
}
