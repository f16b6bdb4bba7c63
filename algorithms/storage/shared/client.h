/* The client that sits at each node of a store, and asks for one operation at a time: those of a seeded
 * workload, or its lines of a script. The notes that it makes are the run's history. */
#ifndef ALGORITHMS_STORAGE_SHARED_CLIENT_H
#define ALGORITHMS_STORAGE_SHARED_CLIENT_H

#include "algorithms/storage/shared/replica.h"

enum operation_function { OPERATION_READ, OPERATION_WRITE };

struct operation {
    enum operation_function function;
    char key[KEY_BYTES], value[VALUE_BYTES]; /* a read's value is "" until it returns, and if it finds none */
};

static const struct asynet_record operation_record = ASYNET_RECORD(
    struct operation,
    ASYNET_FIELD(struct operation, function, ASYNET_ENUM, .labels = ASYNET_LABELS("read", "write")),
    ASYNET_FIELD(struct operation, key, ASYNET_TEXT), ASYNET_FIELD(struct operation, value, ASYNET_TEXT));

struct client {
    enum { CLIENT_THINKING, CLIENT_WAITING, CLIENT_DONE, CLIENT_GAVE_UP } phase;
    int position; /* in its workload, or in the script */
    int polls;    /* reads that have not yet seen what it awaits */
    int serial;   /* of the operation, from 1 */
    struct operation operation;
};

/* clang-format off */
#define CLIENT_RECORD ASYNET_RECORD(struct client, \
    ASYNET_FIELD(struct client, phase, ASYNET_ENUM, \
                 .labels = ASYNET_LABELS("thinking", "waiting", "done", "gave-up")), \
    ASYNET_FIELD(struct client, position, ASYNET_INT), \
    ASYNET_FIELD(struct client, polls, ASYNET_INT), \
    ASYNET_FIELD(struct client, serial, ASYNET_INT), \
    ASYNET_FIELD(struct client, operation, ASYNET_STRUCT, .record = &operation_record))
/* clang-format on */

/* The one copy of that table. A store is told from other algorithms by its address. */
extern const struct asynet_record client_record;

/* A store's state begins with this. */
struct store_state {
    version_list replica;
    struct client client;
};

#define STORE_FIELDS                                                                      \
    ASYNET_LIST_OF(struct store_state, replica, ASYNET_STRUCT, .record = &version_record, \
                   .look = ASYNET_LOOK_PROGRESS),                                         \
        ASYNET_FIELD(struct store_state, client, ASYNET_STRUCT, .record = &client_record, .hidden = true)

static const char *const action_names[] = {"read", "write", "await", "wait", NULL};

/* A line of the script. */
struct instruction {
    asynet_id node;
    enum action { ACTION_READ, ACTION_WRITE, ACTION_AWAIT, ACTION_WAIT } action;
    int line;
    int64_t at_us, wait_us;
    struct operation operation;
};

static const struct asynet_record instruction_record =
    ASYNET_RECORD(struct instruction, ASYNET_FIELD(struct instruction, node, ASYNET_NODE),
                  ASYNET_FIELD(struct instruction, action, ASYNET_ENUM, .labels = action_names),
                  ASYNET_FIELD(struct instruction, line, ASYNET_INT),
                  ASYNET_FIELD(struct instruction, at_us, ASYNET_DURATION),
                  ASYNET_FIELD(struct instruction, wait_us, ASYNET_DURATION),
                  ASYNET_FIELD(struct instruction, operation, ASYNET_STRUCT, .record = &operation_record));

/* A store's settings begin with this. */
struct workload {
    bool *clients;
    int operations, keys, writes, polls;
    int64_t pause_us;
    ASYNET_LIST(char) script;
    ASYNET_LIST(struct instruction) instructions;
};

/* clang-format off */
#define WORKLOAD_FIELDS \
    ASYNET_PER_NODE(struct workload, clients, ASYNET_BOOL, .initial = "all", \
                    .help = "the nodes that run the seeded workload"), \
    ASYNET_FIELD(struct workload, operations, ASYNET_INT, .initial = "4", .least = 1, .most = 10000000, \
                 .help = "of each client"), \
    ASYNET_FIELD(struct workload, keys, ASYNET_INT, .initial = "2", .least = 1, .most = 1000000, \
                 .help = "that they use"), \
    ASYNET_FIELD(struct workload, writes, ASYNET_INT, .initial = "50", .most = 100, \
                 .help = "in every hundred operations; the rest are reads"), \
    ASYNET_FIELD(struct workload, pause_us, ASYNET_DURATION, .initial = "50ms", \
                 .help = "the longest before an operation"), \
    ASYNET_LIST_OF(struct workload, script, ASYNET_BYTE, \
                   .help = "in place of that workload, lines of NODE [at TIME] and then write KEY VALUE, " \
                           "read KEY, await KEY [VALUE] or wait TIME; a ; also ends a line"), \
    ASYNET_FIELD(struct workload, polls, ASYNET_INT, .initial = "200", .least = 1, \
                 .help = "reads, 20 ms apart, after which an await gives up"), \
    ASYNET_LIST_OF(struct workload, instructions, ASYNET_STRUCT, .record = &instruction_record, .hidden = true)
/* clang-format on */

/* A node's input seeds its workload, so that a search of schedules has no draws to try as well. */
enum { WORKLOAD_SEEDS = 1000000 };

enum { CLIENT_TIMER }; /* a store's first timer: the client wants its next operation */
enum { NOTE_INVOKE, NOTE_RETURN };

extern const struct asynet_note_type client_notes[];

/* script.c: turns the script into instructions, or refuses it. */
void script_configure(struct asynet_run *run, void *settings);

void client_start(struct asynet_node *node);
/* In its place, for a client that is stable. An operation that a crash left open stays so, and the next
 * begins. */
void client_resume(struct asynet_node *node);
/* When the client's timer fires: begins its next operation. */
const struct operation *client_invoke(struct asynet_node *node);
bool client_waits_for(struct asynet_node *node, int serial);
/* Ends the operation. `value` is what a read returns. */
void client_return(struct asynet_node *node, const char *value);

#endif
