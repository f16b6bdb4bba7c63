/* An algorithm: its model, data, handlers, checks and explanation. This is the one header that it includes.
 */
#ifndef ASYNET_ASYNET_H
#define ASYNET_ASYNET_H

#include <asynet/check.h>
#include <asynet/fields.h>
#include <asynet/node.h>
#include <asynet/problems.h>

/* The version of this interface. Every file that includes it carries the number, which is checked on loading.
 */
#define ASYNET_INTERFACE 1
__attribute__((weak, visibility("default"))) const int asynet_interface = ASYNET_INTERFACE;

enum asynet_graph {
    ASYNET_UNDIRECTED,         /* any connected graph whose links go both ways */
    ASYNET_STRONGLY_CONNECTED, /* one-way links too */
    ASYNET_RING,               /* one-way or not */
    ASYNET_COMPLETE,
};

enum asynet_timing {
    ASYNET_ASYNCHRONOUS, /* right, however long messages and timers take */
    ASYNET_TIMEOUTS,     /* relies on messages beating its timers */
    ASYNET_ROUNDS,       /* kept by markers, or by the clock when there are faults */
    ASYNET_TIMED_ROUNDS, /* always kept by the clock */
};

enum asynet_tolerance {
    ASYNET_CRASHES = 1,
    ASYNET_RESTARTS = 2,
    ASYNET_PARTITIONS = 4, /* that never heal: on the reliable channel, one that heals is only a delay */
    ASYNET_TRAITORS = 8,
    ASYNET_RAW_CHANNEL = 16,        /* the channel's axioms are then a fact of the run, and no property */
    ASYNET_RESTARTS_IF_STABLE = 32, /* restarts, under settings that make some field stable */
    ASYNET_CRASHES_IF_REPAIR =
        64, /* crashes while its setting `repair` is yes; its timing is then ASYNET_TIMEOUTS */
};

struct asynet_model {
    enum asynet_graph graph;
    enum asynet_timing timing;
    unsigned tolerates;
    const char *assumes; /* anything else, in words: "at most f crashes" */
};

/* Background messages and timers, such as heartbeats, do not keep a run alive: see `settled`. */
struct asynet_message_type {
    const char *name;
    void (*receive)(struct asynet_node *node, asynet_port from, const void *body);
    const struct asynet_record *record;
    bool background;
};

struct asynet_timer_type {
    const char *name;
    void (*fire)(struct asynet_node *node);
    bool background;
};

struct asynet_note_type {
    const char *name;
    const struct asynet_record *record;
};

/* A command to paste, and how it ends. The tests run each one and hold it to these words. */
struct asynet_experiment {
    const char *story;
    const char *options;  /* what follows `asynet run NAME`, in the shell's syntax */
    const char *violates; /* a property that fails; NULL if the exit status is 0 */
    const char *shows;    /* words that stand in the report */
};

/* Tables end with an entry of zeros. Only `name` and `state` are required. */
struct asynet_algorithm {
    const char *name;
    const char *summary; /* one line, for `list` */
    const char *idea;    /* a paragraph, for `explain` */
    const char *cost;    /* messages and time, in words */
    const char *source;
    const char *sample; /* the default topology */
    struct asynet_model model;

    const struct asynet_record *state;
    const struct asynet_record *settings; /* a field hold_back is set as hold-back */
    const struct asynet_message_type *messages;
    const struct asynet_timer_type *timers;
    const struct asynet_note_type *notes;
    int64_t inputs_below; /* if it takes inputs: those drawn from the seed lie in 0 .. this - 1 */
    bool causal;          /* its notes carry their causal past, at a cost of n a message */

    /* Once, before the run: fills in defaults that depend on the network, or refuses. */
    void (*configure)(struct asynet_run *run, void *settings);

    /* At time 0 on every node, and again after a restart, before anything is received. The state is fresh,
     * but for its stable fields. */
    void (*start)(struct asynet_node *node);

    /* A round is: `round`, which sends; the round's messages, in the order of their ports; `compute`. What is
     * sent outside `round` belongs to the next one. The run ends with the first round in which nothing is
     * sent and no node is `pending` at its beginning. */
    void (*round)(struct asynet_node *node);
    void (*compute)(struct asynet_node *node);
    bool (*pending)(struct asynet_node *node);

    /* This node's share of a snapshot is complete. */
    void (*recorded)(struct asynet_node *node, const struct asynet_cut *cut);

    /* When only background work or rounds are left, the run goes on until this is true. */
    bool (*settled)(struct asynet_run *run);

    const struct asynet_checks
        *problem; /* checks shared with others that solve the same problem; they go first */
    struct asynet_checks checks;
    const struct asynet_experiment *experiments;
};

/* A file that is given to `asynet run` defines this. */
extern __attribute__((visibility("default"))) const struct asynet_algorithm asynet_algorithm;

#endif
