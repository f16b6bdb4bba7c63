#include "engine/checks/queries.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "engine/checks/witnesses.h"
#include "engine/node/layers/rounds.h"
#include "engine/node/layers/snapshot.h"
#include "engine/node/program.h"
#include "engine/supervisor.h"
#include "engine/world/flight.h"
#include "topology/diameter.h"
#include "topology/weights.h"

static const struct setup *setup_of(const struct asynet_run *run)
{
    return run->world.setup;
}

static const struct topology *topology_of(const struct asynet_run *run)
{
    return &setup_of(run)->topology;
}

static const int32_t *keep_until_return(struct asynet_run *run, int32_t *per_node)
{
    size_t nodes = (size_t)asynet_nodes(run);
    int32_t *copy = memcpy(asynet_check_scratch(run, nodes, sizeof *copy), per_node, nodes * sizeof *copy);

    free(per_node);
    return copy;
}

int asynet_nodes(const struct asynet_run *run)
{
    return topology_of(run)->node_count;
}

int64_t asynet_links(const struct asynet_run *run)
{
    return (int64_t)topology_of(run)->links.count;
}

int64_t asynet_edges(const struct asynet_run *run)
{
    return asynet_links(run) * (asynet_is_directed(run) ? 1 : 2);
}

bool asynet_is_directed(const struct asynet_run *run)
{
    return topology_of(run)->directed;
}

asynet_id asynet_root_of(const struct asynet_run *run)
{
    return setup_of(run)->root;
}

const int32_t *asynet_hops(struct asynet_run *run, asynet_id from)
{
    if (from != asynet_root_of(run))
        return keep_until_return(run, graph_hops(topology_of(run), from, FORWARD));
    if (!run->root_hops)
        run->root_hops = graph_hops(topology_of(run), from, FORWARD);
    return run->root_hops;
}

int asynet_eccentricity(struct asynet_run *run)
{
    const int32_t *hops = asynet_hops(run, asynet_root_of(run));
    int64_t farthest = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        farthest = most(farthest, hops[id]);
    return (int)farthest;
}

int asynet_diameter_bound(struct asynet_run *run)
{
    if (run->diameter_bound < 0)
        run->diameter_bound = diameter_bound(topology_of(run));
    return run->diameter_bound;
}

int asynet_diameter(struct asynet_run *run)
{
    if (run->diameter < 0)
        run->diameter = diameter_find(topology_of(run), 0, FORWARD, NEVER).least;
    return run->diameter;
}

const double *asynet_distances(struct asynet_run *run)
{
    if (!run->distances && setup_of(run)->weighted)
        run->distances = weights_distances(topology_of(run), asynet_root_of(run));
    return run->distances;
}

enum asynet_minimum asynet_minimum(struct asynet_run *run, asynet_id from, asynet_port port)
{
    static const enum asynet_minimum public[] = {[IN_NO_MINIMUM_TREE] = ASYNET_IN_NO_MST,
                                                 [IN_ANOTHER_MINIMUM_TREE] = ASYNET_IN_ANOTHER_MST,
                                                 [IN_KRUSKALS_TREE] = ASYNET_IN_KRUSKALS_MST};

    if (!setup_of(run)->weighted || asynet_neighbour(asynet_node(run, from), port) == ASYNET_NO_NODE)
        return ASYNET_IN_NO_MST;
    if (!run->minimum_trees)
        run->minimum_trees = weights_minimum_trees(topology_of(run), setup_of(run)->uids);
    return public[run->minimum_trees[topology_of(run)->first_arc[from] + port]];
}

static bool joins_live_nodes(const void *context, int32_t arc)
{
    const struct asynet_run *run = context;

    return asynet_is_up(run, topology_of(run)->head[arc]) &&
           asynet_is_up(run, topology_tail(topology_of(run), arc)) &&
           !conditions_is_cut(world_conditions(&run->world), arc);
}

const asynet_id *asynet_components(struct asynet_run *run)
{
    int32_t *labels = graph_components(topology_of(run), joins_live_nodes, run);

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (!asynet_is_up(run, id))
            labels[id] = ASYNET_NO_NODE;
    return keep_until_return(run, labels);
}

int64_t asynet_delay(const struct asynet_run *run, asynet_id from, asynet_port port)
{
    return world_conditions(&run->world)->links.delay_us[topology_of(run)->first_arc[from] + port];
}

int64_t asynet_largest_delay(const struct asynet_run *run)
{
    return setup_of(run)->largest_delay_us;
}

bool asynet_has_real_time(const struct asynet_run *run)
{
    return setup_of(run)->net != NET_HOSTS;
}

bool run_had_faults(const struct asynet_run *run)
{
    const struct world *world = &run->world;

    return world->setup->raw || world->was_cut || world->mishap_counts[MISHAP_LATENESS] ||
           asynet_faulty_nodes(run);
}

bool asynet_is_timed(const struct asynet_run *run)
{
    return !setup_of(run)->explored;
}

bool asynet_has_steady_links(const struct asynet_run *run)
{
    const struct setup *setup = setup_of(run);

    return asynet_is_timed(run) && !setup->step_time_us && setup->clean_links && !setup->faults.count &&
           !run_had_faults(run);
}

bool asynet_has_exact_time(const struct asynet_run *run)
{
    const struct setup *setup = setup_of(run);

    return setup->net == NET_SIM && setup->snapshot_us == NEVER && asynet_has_steady_links(run);
}

static __attribute__((noinline, cold)) void add_to_reading(const struct asynet_run *run, asynet_id id)
{
    if (run->current < run->verdicts.count &&
        run->verdicts.at[run->current].property.flags & ASYNET_STATES_ONLY)
        run->reading->states_only |= node_bit(id);
    else
        run->reading->states |= node_bit(id);
}

static inline void note_state_read(const struct asynet_run *run, asynet_id id)
{
    if (run->reading && id != run->world.step.node)
        add_to_reading(run, id);
}

/* Of what a node can be asked, its round changes. The catalogue's checks use asynet_rounds_done(). */
const struct asynet_node *asynet_node(const struct asynet_run *run, asynet_id id)
{
    if (run->reading && runs_users_c(setup_of(run)) && setup_has_rounds(setup_of(run)))
        note_state_read(run, id);
    return world_node(&run->world, id);
}

const void *asynet_state_of(const struct asynet_run *run, asynet_id id)
{
    note_state_read(run, id);
    return world_state_of(&run->world, id);
}

const void *asynet_settings_of(const struct asynet_run *run)
{
    return setup_of(run)->settings;
}

const struct asynet_field *asynet_find_field(const struct asynet_run *run, const char *name)
{
    return record_find(setup_of(run)->algorithm->state, name);
}

static __attribute__((noinline)) const struct asynet_field *find_scalar(const struct asynet_run *run,
                                                                        const char *name)
{
    const struct asynet_field *field = asynet_find_field(run, name);

    return field && field_is_scalar(field) ? field : NULL;
}

/* Checks read the first field most, by the very text that declared it. */
inline __attribute__((always_inline)) int64_t asynet_read(const struct asynet_run *run, asynet_id id,
                                                          const char *name)
{
    const struct asynet_field *field = run->first_field;

    if (field->name != name)
        field = find_scalar(run, name);
    return field ? item_read(field, (const char *)asynet_state_of(run, id) + field->offset) : ASYNET_NONE;
}

const struct asynet_cut *asynet_cut_of(const struct asynet_run *run, asynet_id id)
{
    const struct snapshot *snapshot = snapshot_of(asynet_node(run, id));

    note_state_read(run, id);
    return snapshot && snapshot->cut.number ? &snapshot->cut : NULL;
}

bool asynet_has_started(const struct asynet_run *run, asynet_id id)
{
    return asynet_node(run, id)->started;
}

bool asynet_is_up(const struct asynet_run *run, asynet_id id)
{
    return conditions_is_up(world_conditions(&run->world), id);
}

bool asynet_is_paused(const struct asynet_run *run, asynet_id id)
{
    return conditions_is_paused(world_conditions(&run->world), id);
}

bool asynet_is_correct(const struct asynet_run *run, asynet_id id)
{
    return !conditions_health(world_conditions(&run->world), id).has_crashed && !asynet_is_byzantine(run, id);
}

bool asynet_is_byzantine(const struct asynet_run *run, asynet_id id)
{
    return setup_strategy(setup_of(run), id) != LOYAL;
}

int asynet_restarts(const struct asynet_run *run, asynet_id id)
{
    return conditions_health(world_conditions(&run->world), id).restarts;
}

int64_t asynet_crash_time(const struct asynet_run *run, asynet_id id)
{
    struct health health = conditions_health(world_conditions(&run->world), id);

    return health.has_crashed ? health.crashed_us : ASYNET_NONE;
}

int asynet_faulty_nodes(const struct asynet_run *run)
{
    int count = 0;

    for (asynet_id id = 0; (run->world.crashed.count || setup_of(run)->node_faults) && id < asynet_nodes(run);
         id++)
        count += !asynet_is_correct(run, id);
    return count;
}

int64_t asynet_clock_of(const struct asynet_run *run, asynet_id id, int64_t time_us)
{
    return setup_clock(setup_of(run), id, time_us);
}

static const struct asynet_message *own_from(const struct asynet_run *run, const struct message *message)
{
    while (message && message->view.type >= setup_of(run)->own_messages)
        message = world_next_in_flight(&run->world, message);
    return message ? &message->view : NULL;
}

const struct asynet_message *asynet_in_flight(const struct asynet_run *run, asynet_id from, asynet_port port)
{
    int32_t arc = topology_of(run)->first_arc[from] + port;

    if (run->reading) {
        run->reading->senders |= node_bit(from);
        run->reading->arcs |= arc_bit(arc);
    }
    return own_from(run, run->world.oldest[arc]);
}

const struct asynet_message *asynet_next_in_flight(const struct asynet_run *run,
                                                   const struct asynet_message *message)
{
    return own_from(run, world_next_in_flight(&run->world, (const struct message *)message));
}

int64_t asynet_sent(const struct asynet_run *run)
{
    int64_t sent = run->world.message_count;

    for (int type = setup_of(run)->own_messages; type < setup_of(run)->message_count; type++)
        sent -= run->world.sent[type];
    return sent;
}

int64_t asynet_sent_of_type(const struct asynet_run *run, int type)
{
    return run->world.sent[type];
}

int64_t asynet_markers_sent(const struct asynet_run *run)
{
    return run->world.sent[SNAPSHOT_MARKER(setup_of(run))];
}

int asynet_rounds(const struct asynet_run *run)
{
    return run->world.last_own_round;
}

int asynet_rounds_done(const struct asynet_run *run, asynet_id id)
{
    const struct rounds *rounds = rounds_of(asynet_node(run, id));

    note_state_read(run, id);
    return rounds ? rounds->rounds_done : 0;
}

int64_t asynet_elapsed(const struct asynet_run *run)
{
    return run->world.last_delivery_us;
}

bool asynet_came_to_rest(const struct asynet_run *run)
{
    return run->ended && !run->stopped;
}

const struct asynet_step *asynet_step(const struct asynet_run *run)
{
    return &run->world.step;
}

const struct asynet_note *asynet_notes(const struct asynet_run *run, int *count)
{
    *count = (int)run->world.notes.count;
    return run->world.notes.at;
}

bool asynet_happened_before(const struct asynet_note *earlier, const struct asynet_note *later)
{
    return earlier != later && later->past[earlier->node] >= earlier->past[earlier->node];
}

static __attribute__((noinline)) void *add_memory(struct asynet_run *run, const struct asynet_record *record)
{
    PUSH(run->memories, (struct memory){record, value_create(record, NULL, setup_extent(setup_of(run)))});
    return run->memories.at[run->memories.count - 1].value;
}

void *asynet_memory(struct asynet_run *run, const struct asynet_record *record)
{
    for (size_t i = 0; i < run->memories.count; i++)
        if (run->memories.at[i].record == record)
            return run->memories.at[i].value;
    return add_memory(run, record);
}

void *asynet_check_scratch(struct asynet_run *run, size_t count, size_t size)
{
    supervisor_heed();
    return arena_allocate(&run->scratch, count, size);
}

const char *asynet_text(struct asynet_run *run, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *text = arena_format_list(&run->scratch, format, arguments);
    va_end(arguments);
    return text;
}

const char *asynet_name(struct asynet_run *run, asynet_id id)
{
    if (id < 0 || id >= asynet_nodes(run))
        return "nobody";

    const char *name = asynet_text(run, "%s", NAME_OF(topology_of(run), id));

    witness_offer_node(run, id, name);
    return name;
}

const char *asynet_duration(struct asynet_run *run, int64_t duration_us)
{
    return asynet_text(run, "%s", show_duration(duration_us).text);
}

const char *asynet_count(struct asynet_run *run, int64_t count, const char *noun)
{
    return asynet_text(run, "%s", show_count(count, noun).text);
}

const char *asynet_padded(struct asynet_run *run, const char *text, int columns)
{
    return asynet_text(run, "%s%*s", text, (int)most(0, columns - text_columns(text)), "");
}

int asynet_columns(const char *text)
{
    return text_columns(text);
}

bool asynet_is_cut(const struct asynet_run *run, asynet_id from, asynet_port port)
{
    return conditions_is_cut(world_conditions(&run->world),
                             run->world.setup->topology.first_arc[from] + port);
}

int64_t asynet_message_number(const struct asynet_message *message)
{
    return ((const struct message *)message)->id;
}

int64_t asynet_latest_message_number(const struct asynet_run *run)
{
    return run->world.message_count;
}

void asynet_give_up(struct asynet_run *run)
{
    run->hopeless_step = run->world.step.number;
}
