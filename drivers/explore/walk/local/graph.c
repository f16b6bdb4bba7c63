#include "drivers/explore/walk/local/graph.h"

#include <stdatomic.h>

#include "base/os/processes.h"

enum { BUCKETS = 1 << 17 };

void local_graph_init(struct local_graph *graph, const struct setup *setup, size_t most_log_bytes)
{
    *graph = (struct local_graph){shelf_create(most_log_bytes), shared_allocate(sizeof *graph->log),
                                  .buckets = allocate(BUCKETS, sizeof(struct local_state *))};
    trial_init(&graph->trial, setup);
}

void local_graph_free(struct local_graph *graph)
{
    shelf_free(graph->shelf);
    shared_free((void *)graph->log, sizeof *graph->log);
    trial_free(&graph->trial);
    arena_free(&graph->arena);
    free(graph->buckets);
    free(graph->saving.bytes);
    free(graph->news.at);
}

/* Onto the shelf, after so many bytes that are left for the caller. */
static void *save(struct local_graph *graph, const struct asynet_record *record, const void *value,
                  struct extent extent, size_t offset)
{
    struct walk walk = walk_from(WALK_SAVE, graph->trial.stepper.setup, &graph->saving, 0);

    walk_value(&walk, record, (void *)value, extent);

    char *room = shelf_take(graph->shelf, offset + walk_offset(&walk));

    if (room)
        memcpy(room + offset, graph->saving.bytes, walk_offset(&walk));
    return room;
}

static struct local_state *find_state(const struct local_graph *graph, uint64_t hash)
{
    struct local_state *state = graph->buckets[hash % BUCKETS];

    while (state && state->saved->hash != hash)
        state = state->next;
    return state;
}

static struct local_state *find_or_add_state(struct local_graph *graph, const struct saved_state *saved)
{
    struct local_state *state = find_state(graph, saved->hash),
                       **bucket = &graph->buckets[saved->hash % BUCKETS];

    if (state)
        return state;
    state = arena_allocate(&graph->arena, 1, sizeof *state);
    *state = (struct local_state){saved, *bucket};
    return *bucket = state;
}

struct local_state *local_state_of(struct local_graph *graph, const struct asynet_node *node)
{
    const struct stepper *stepper = node->stepper;
    const struct setup *setup = stepper->setup;
    const struct asynet_record *record = setup->algorithm->state;
    const void *value = stepper_state(stepper, node->id);
    uint64_t timers = 0;

    for (int timer = 0; timer < setup->timer_count; timer++)
        timers |= (uint64_t)(*stepper_deadline(stepper, node->id, timer) != NEVER) << timer;

    uint64_t hash = hash_whole_value(setup, record, value, setup_extent_at(setup, node->id),
                                     mix((uint64_t)node->id, timers));
    struct local_state *known = find_state(graph, hash);

    if (known)
        return known;

    struct saved_state *saved =
        save(graph, record, value, setup_extent_at(setup, node->id), offsetof(struct saved_state, value));

    if (!saved)
        return NULL;
    saved->hash = hash;
    saved->timers = timers;
    saved->node = node->id;
    return find_or_add_state(graph, saved);
}

static uint64_t key_of(struct local_input input)
{
    return fold(input.digest, (uint64_t)input.arc);
}

static struct local_edge *find_edge(const struct local_state *from, struct local_input input)
{
    struct local_edge *edge = from->edges;

    while (edge && edge->key != key_of(input))
        edge = edge->next;
    return edge;
}

static void learn(struct local_graph *graph, const struct logged_step *step)
{
    struct local_state *from = find_or_add_state(graph, step->from);

    if (find_edge(from, step->input))
        return;

    struct local_edge *edge = arena_allocate(&graph->arena, 1, sizeof *edge);

    *edge = (struct local_edge){key_of(step->input), step, from,
                                step->to ? find_or_add_state(graph, step->to) : NULL, from->edges};
    from->edges = edge;
    PUSH(graph->news, edge);
}

void local_graph_catch_up(struct local_graph *graph)
{
    const struct logged_step *latest = *graph->log;

    for (const struct logged_step *step = latest; step != graph->latest; step = step->earlier)
        learn(graph, step);
    graph->latest = latest;
}

static void publish(struct local_graph *graph, struct logged_step *step)
{
    step->earlier = *graph->log;
    while (!atomic_compare_exchange_weak(graph->log, &step->earlier, step))
        continue;
}

static struct local_edge *try_input(struct local_graph *graph, struct local_state *from,
                                    struct local_input input)
{
    struct trial *trial = &graph->trial;
    struct local_state *to = trial_take(trial, from->saved, input)
                                 ? local_state_of(graph, &trial->stepper.nodes[from->saved->node])
                                 : NULL;
    struct logged_step *step =
        shelf_take(graph->shelf, sizeof *step + trial->outputs.count * sizeof *step->outputs);

    graph->trials++;
    if (!step)
        return NULL;
    *step = (struct logged_step){NULL, from->saved, to ? to->saved : NULL, input, trial->outputs.count};
    for (size_t i = 0; i < step->output_count; i++)
        step->outputs[i] = trial->outputs.at[i];
    publish(graph, step);
    local_graph_catch_up(graph);
    return find_edge(from, input);
}

struct local_edge *local_edge_for_input(struct local_graph *graph, struct local_state *from,
                                        struct local_input input)
{
    struct local_edge *known = find_edge(from, input);

    return known ? known : try_input(graph, from, input);
}

struct local_edge *local_edge_for_choice(struct local_graph *graph, struct local_state *from,
                                         const struct chooser *chooser, const struct choice *choice)
{
    if (choice->kind == CHOOSE_TIMER)
        return local_edge_for_input(graph, from,
                                    (struct local_input){NO_ARC, choice->index, (uint64_t)choice->index});

    const struct setup *setup = graph->trial.stepper.setup;
    const struct message *message = chooser_message(chooser, choice);
    struct local_input input = {message->arc, message->view.type, message->digest};
    struct local_edge *known = find_edge(from, input);

    if (known)
        return known;
    input.body = save(graph, setup->messages[input.type].record, message->body, setup_extent(setup), 0);
    return input.body ? try_input(graph, from, input) : NULL;
}
