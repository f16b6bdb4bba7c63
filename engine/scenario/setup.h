/* Everything that is decided before a run. It starts as zeros and owns all that it points to, but for the
 * algorithm. Fill in the first part, then call setup_finish(). */
#ifndef ENGINE_SCENARIO_SETUP_H
#define ENGINE_SCENARIO_SETUP_H

#include <asynet/asynet.h>

#include "base/numbers.h"
#include "engine/scenario/faults/faults.h"
#include "engine/scenario/faults/nemesis.h"
#include "engine/scenario/marking.h"
#include "engine/values/value.h"
#include "topology/link.h"

enum net { NET_AUTO, NET_NETNS, NET_UDP, NET_SIM, NET_HOSTS };
enum shaping { SHAPER_AUTO, SHAPER_NETEM, SHAPER_BUILTIN };

extern const char *const net_names[], *const shaper_names[]; /* each up to NULL */

enum synchronizing { BY_MARKERS, BY_ALPHA, BY_BETA };

extern const char *const synchronizer_names[];

struct tree_place {
    asynet_id parent;
    int children;
};

enum strategy { LOYAL, SILENT, RANDOM_LIES, TWO_FACED, ALWAYS };

extern const char *const strategy_names[];

/* What --clock and --byzantine say of one node. */
struct node_fault {
    int64_t offset_us;
    double drift_ppm;
    enum strategy strategy;
    int64_t lie;
};

enum layer_id {
#define LAYER(id, layer) LAYER_##id,
#include "engine/node/layers/layers.def"
#undef LAYER
    LAYER_COUNT
};

struct layer_place {
    int first_message, first_timer; /* in the setup's tables */
    const struct layer *below;      /* the next that the run uses, or NULL */
};

struct setup {
    const struct asynet_algorithm *algorithm;
    const struct node_program *program; /* that runs it; by default its C handlers */
    const char *source;                 /* the file of a user's algorithm, or NULL */
    bool explored;                      /* a search chooses the schedule, the draws and perhaps crashes */
    const char *topology_name;
    struct topology topology;
    struct link_table links;
    uint64_t seed;
    enum net net;
    enum shaping shaper;
    struct lab *lab;     /* whose namespaces a real run uses, or NULL; it outlasts the setup */
    bool follows_routes; /* the links are not that lab's own, but the ways between its nodes */
    bool raw;
    bool weighted; /* its links have weights: set it for a program that reads them; checks can say so
                      themselves */
    asynet_id root;
    int64_t *uids, *inputs;         /* or NULL for the default */
    struct node_fault *node_faults; /* or NULL */
    void *settings;
    VECTOR(const char *) assignments; /* NAME=VALUE, as they were applied to the settings */
    VECTOR(struct fault) faults;      /* in order of time, once finished */
    struct nemesis nemesis;
    int64_t round_time_us;                     /* 0 where markers keep the rounds */
    int64_t step_time_us;                      /* that a node needs for each message and timer */
    int64_t snapshot_us, until_us, timeout_us; /* or NEVER */
    bool traces_whole_lists;                   /* in the replay of a trace that has no edits */
    int64_t began_us; /* of wall time, from which the timeout counts; 0 for the start of the run */
    enum synchronizing synchronizer;
    struct marking marking;
    struct arena arena;

    /* The algorithm's tables, followed by the layers' entries. */
    struct asynet_message_type *messages;
    struct asynet_timer_type *timers;
    int message_count, own_messages, timer_count, own_timers, note_count;
    struct layer_place layers[LAYER_COUNT];
    const struct layer *top_layer; /* or NULL */

    int64_t number;      /* from 1; it tells this setup from one that lay at the same address */
    bool has_flat_state; /* it points to nothing, so its bytes can be copied */
    int32_t *ring_ports;
    struct tree_place *beta_tree; /* per node, for that synchronizer */
    int64_t largest_delay_us;
    bool loses_all;   /* some link does, at first or by a fault that changes its model */
    bool clean_links; /* every link has a fixed delay and nothing else, at all times */
};

/* Checks the algorithm's tables and gives the settings their defaults. The topology must be finished. */
bool setup_adopt_algorithm(struct setup *setup, const struct asynet_algorithm *algorithm,
                           struct failure *failure);
/* Whether one of its properties says so. NULL has none. */
bool checks_read_weights(const struct asynet_checks *checks);
/* Checks the topology against the algorithm's model, and puts the faults in order. */
bool setup_finish(struct setup *setup, struct failure *failure);
void setup_free(struct setup *setup);

/* The algorithm says ASYNET_CRASHES_IF_REPAIR, and that setting is yes. */
bool setup_repairs(const struct setup *setup);

int64_t setup_uid(const struct setup *setup, asynet_id node);
int64_t setup_input(const struct setup *setup, asynet_id node);
int64_t setup_clock(const struct setup *setup, asynet_id node, int64_t time_us);

static inline struct extent setup_extent(const struct setup *setup)
{
    return (struct extent){.nodes = setup->topology.node_count};
}

static inline struct extent setup_extent_at(const struct setup *setup, asynet_id node)
{
    return (struct extent){topology_degree(&setup->topology, node), setup->topology.node_count};
}

static inline int64_t setup_default_round_time(const struct setup *setup)
{
    return 2 * setup->largest_delay_us + 100 * MILLISECOND;
}

static inline bool setup_has_rounds(const struct setup *setup)
{
    return setup->algorithm->model.timing >= ASYNET_ROUNDS;
}

/* One of Awerbuch's. A lone node has nobody to wait for. */
static inline bool setup_has_synchronizer(const struct setup *setup)
{
    return setup->synchronizer != BY_MARKERS && setup->topology.node_count > 1;
}

static inline enum strategy setup_strategy(const struct setup *setup, asynet_id node)
{
    return setup->node_faults ? setup->node_faults[node].strategy : LOYAL;
}

#define SNAPSHOT_MARKER(setup) ((setup)->layers[LAYER_SNAPSHOT].first_message)
#define SYNCHRONIZER_MESSAGES(setup) ((setup)->layers[LAYER_SYNCHRONIZER].first_message)
#define ROUND_MARKER(setup) ((setup)->layers[LAYER_ROUNDS].first_message)
#define ROUND_TIMER(setup) ((setup)->layers[LAYER_ROUNDS].first_timer)

/* Whether messages of this type serve only to keep the rounds. */
static inline bool setup_keeps_rounds_by(const struct setup *setup, int type)
{
    return type >= SYNCHRONIZER_MESSAGES(setup) && type <= ROUND_MARKER(setup);
}

#endif
