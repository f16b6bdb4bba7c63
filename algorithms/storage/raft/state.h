/* The state, messages and settings of Raft, as in figure 2 of the paper. Indexes count from 1. */
#ifndef ALGORITHMS_STORAGE_RAFT_STATE_H
#define ALGORITHMS_STORAGE_RAFT_STATE_H

#include "algorithms/storage/shared/checks.h"

enum { REQUEST_VOTE, VOTE, APPEND, APPENDED, REQUEST, ANSWER };           /* messages */
enum { ELECTION_TIMER = CLIENT_TIMER + 1, HEARTBEAT_TIMER, RETRY_TIMER }; /* timers */

/* The body of request. */
struct command {
    asynet_id client;
    int serial; /* which tells a repeated request from a new one */
    struct operation operation;
};

static const struct asynet_record command_record =
    ASYNET_RECORD(struct command, ASYNET_FIELD(struct command, client, ASYNET_NODE),
                  ASYNET_FIELD(struct command, serial, ASYNET_INT),
                  ASYNET_FIELD(struct command, operation, ASYNET_STRUCT, .record = &operation_record));

struct answer {
    int serial;
    char value[VALUE_BYTES];
};

static const struct asynet_record answer_record =
    ASYNET_RECORD(struct answer, ASYNET_FIELD(struct answer, serial, ASYNET_INT),
                  ASYNET_FIELD(struct answer, value, ASYNET_TEXT));

struct entry {
    int term; /* in which a leader received it */
    struct command command;
};

static const struct asynet_record entry_record =
    ASYNET_RECORD(struct entry, ASYNET_FIELD(struct entry, term, ASYNET_INT),
                  ASYNET_FIELD(struct entry, command, ASYNET_STRUCT, .record = &command_record));

typedef ASYNET_LIST(struct entry) entry_list;

enum role { FOLLOWER, CANDIDATE, LEADER };
enum { OUTLINE_BYTES = 96 };

struct state {
    /* The state machine is a replica of the store, and the last answer to each client. */
    struct store_state store;
    struct answer *answers;

    /* Stable. */
    int term;
    asynet_id vote; /* in this term */
    entry_list log;

    /* Volatile. */
    enum role role;
    asynet_id leader; /* of this term, if known */
    int committed, applied;
    bool *supporters;              /* as candidate */
    int *next_index, *match_index; /* as leader */

    /* For pictures, from outline.c. */
    bool leads;
    char at[OUTLINE_BYTES];
};

/* The client is no part of the server, so it keeps its serials even where the server forgets. */
static const struct asynet_record state_record = ASYNET_RECORD(
    struct state,
    ASYNET_FIELD(struct state, role, ASYNET_ENUM, .labels = ASYNET_LABELS("follower", "candidate", "leader")),
    ASYNET_FIELD(struct state, term, ASYNET_INT, .stable = ASYNET_BY_SETTING),
    ASYNET_FIELD(struct state, vote, ASYNET_NODE, .stable = ASYNET_BY_SETTING),
    ASYNET_FIELD(struct state, leader, ASYNET_NODE), ASYNET_FIELD(struct state, committed, ASYNET_INT),
    ASYNET_FIELD(struct state, leads, ASYNET_BOOL, .look = ASYNET_LOOK_COLOUR),
    ASYNET_FIELD(struct state, at, ASYNET_TEXT, .look = ASYNET_LOOK_CAPTION),
    ASYNET_LIST_OF(struct state, log, ASYNET_STRUCT, .record = &entry_record, .stable = ASYNET_BY_SETTING),
    ASYNET_FIELD(struct state, applied, ASYNET_INT, .hidden = true),
    ASYNET_PER_PORT(struct state, supporters, ASYNET_BOOL, .hidden = true),
    ASYNET_PER_PORT(struct state, next_index, ASYNET_INT, .hidden = true),
    ASYNET_PER_PORT(struct state, match_index, ASYNET_INT, .hidden = true),
    ASYNET_PER_NODE(struct state, answers, ASYNET_STRUCT, .record = &answer_record, .hidden = true),
    ASYNET_LIST_OF(struct store_state, replica, ASYNET_STRUCT, .record = &version_record),
    ASYNET_FIELD(struct store_state, client, ASYNET_STRUCT, .record = &client_record, .hidden = true,
                 .stable = true));

struct request_vote {
    int term, last_index, last_term;
};

static const struct asynet_record request_vote_record =
    ASYNET_RECORD(struct request_vote, ASYNET_FIELD(struct request_vote, term, ASYNET_INT),
                  ASYNET_FIELD(struct request_vote, last_index, ASYNET_INT),
                  ASYNET_FIELD(struct request_vote, last_term, ASYNET_INT));

struct vote {
    int term;
    bool granted;
};

static const struct asynet_record vote_record =
    ASYNET_RECORD(struct vote, ASYNET_FIELD(struct vote, term, ASYNET_INT),
                  ASYNET_FIELD(struct vote, granted, ASYNET_BOOL));

struct append {
    int term;
    int previous_index, previous_term; /* of the entry before these */
    int committed;
    entry_list entries; /* none in a mere heartbeat */
};

static const struct asynet_record append_record =
    ASYNET_RECORD(struct append, ASYNET_FIELD(struct append, term, ASYNET_INT),
                  ASYNET_FIELD(struct append, previous_index, ASYNET_INT),
                  ASYNET_FIELD(struct append, previous_term, ASYNET_INT),
                  ASYNET_FIELD(struct append, committed, ASYNET_INT),
                  ASYNET_LIST_OF(struct append, entries, ASYNET_STRUCT, .record = &entry_record));

struct appended {
    int term;
    bool success;
    int index; /* up to which the logs match; without success, up to which they may */
};

static const struct asynet_record appended_record = ASYNET_RECORD(
    struct appended, ASYNET_FIELD(struct appended, term, ASYNET_INT),
    ASYNET_FIELD(struct appended, success, ASYNET_BOOL), ASYNET_FIELD(struct appended, index, ASYNET_INT));

struct settings {
    struct workload workload;
    bool stable;
    enum { OWN_TERM, ANY_TERM } commit;
    enum { READS_BY_LOG, READS_LOCAL } reads;
    int64_t timeout_us;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(struct settings, stable, ASYNET_BOOL, .initial = "yes",
                 .help = "keep the term, the vote and the log over a restart"),
    ASYNET_FIELD(struct settings, commit, ASYNET_ENUM, .labels = ASYNET_LABELS("own-term", "any-term"),
                 .help = "which entries a leader commits once a majority has them"),
    ASYNET_FIELD(struct settings, reads, ASYNET_ENUM, .labels = ASYNET_LABELS("log", "local"),
                 .help = "a read goes through the log, or the leader answers it from its own replica"),
    ASYNET_FIELD(
        struct settings, timeout_us, ASYNET_DURATION, .least = 3 * ASYNET_MS, .most = 3600000 * ASYNET_MS,
        .help = "a node stands after between one and two of these without a leader; default 4d + 150ms"),
    WORKLOAD_FIELDS);

/* 0 before the first entry. */
static inline int term_at(const entry_list *log, int index)
{
    return index ? log->at[index - 1].term : 0;
}

static inline bool is_majority(const struct asynet_node *node, int count)
{
    return count > asynet_network_size(node) / 2;
}

static inline int smaller(int a, int b)
{
    return a < b ? a : b;
}

/* terms.c */
void raft_await_leader(struct asynet_node *node);
void raft_enter_term(struct state *state, int term, enum role role);
void raft_heed_term(struct asynet_node *node, int term);

/* election.c */
void raft_stand(struct asynet_node *node);
void raft_on_request_vote(struct asynet_node *node, asynet_port from, const void *body);
void raft_on_vote(struct asynet_node *node, asynet_port from, const void *body);

/* leader.c */
void raft_send_appends(struct asynet_node *node);
bool raft_may_count_replicas(struct asynet_node *node, int index);
void raft_propose(struct asynet_node *node, const struct command *command);
void raft_on_appended(struct asynet_node *node, asynet_port from, const void *body);

/* follower.c */
void raft_on_append(struct asynet_node *node, asynet_port from, const void *body);

/* machine.c */
void raft_commit(struct asynet_node *node, int index);
struct answer raft_execute(struct state *state, const struct command *command);
void raft_send_answer(struct asynet_node *node, asynet_id client, const struct answer *answer);
void raft_on_answer(struct asynet_node *node, asynet_port from, const void *body);

/* requests.c */
void raft_on_client(struct asynet_node *node);
void raft_submit(struct asynet_node *node);
void raft_on_request(struct asynet_node *node, asynet_port from, const void *body);

/* outline.c */
void raft_outline(struct state *state);

/* safety.c */
extern const struct asynet_property raft_properties[];
void raft_observe(struct asynet_run *run);
int raft_committed_entries(struct asynet_run *run); /* by any node, in any of its lives */
int raft_elections_won(struct asynet_run *run);

/* report.c */
bool raft_is_settled(struct asynet_run *run);
void raft_measure(struct asynet_run *run);
void raft_report(struct asynet_run *run);

#endif
