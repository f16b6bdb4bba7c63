/* The messages, state and settings of Paxos. */
#ifndef ALGORITHMS_AGREEMENT_PAXOS_STATE_H
#define ALGORITHMS_AGREEMENT_PAXOS_STATE_H

#include "algorithms/problems/consensus/consensus.h"

enum { PREPARE, PROMISE, ACCEPT, ACCEPTED, REFUSE, DECIDE }; /* messages */
enum { RETRY };                                              /* timers */

/* The body of accept and decide. */
struct proposal {
    int64_t ballot, value;
};

static const struct asynet_record proposal_record =
    ASYNET_RECORD(struct proposal, ASYNET_FIELD(struct proposal, ballot, ASYNET_INT),
                  ASYNET_FIELD(struct proposal, value, ASYNET_MAYBE, .forgeable = true));

struct state {
    /* As learner. */
    int64_t decision;

    /* As acceptor. */
    int64_t promised; /* it refuses every ballot below this */
    struct proposal accepted;

    /* As proposer. */
    enum { IDLE, PREPARING, PROPOSING } phase;
    struct proposal proposal; /* its own; after the decision, the one that won */
    int64_t inherited;        /* the ballot whose value it has taken over */
    int64_t refused_for;      /* the highest ballot that a refusal has named */
    bool *voted;              /* who has answered in this phase */
    int votes;                /* how many have, itself included */
    int64_t attempts;         /* ballots begun */
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_DECISION(struct state),
    ASYNET_FIELD(struct state, promised, ASYNET_INT, .look = ASYNET_LOOK_PROGRESS,
                 .stable = ASYNET_BY_SETTING),
    ASYNET_FIELD(struct state, accepted, ASYNET_STRUCT, .record = &proposal_record,
                 .stable = ASYNET_BY_SETTING),
    ASYNET_FIELD(struct state, phase, ASYNET_ENUM, .labels = ASYNET_LABELS("idle", "preparing", "proposing")),
    ASYNET_FIELD(struct state, proposal, ASYNET_STRUCT, .record = &proposal_record),
    ASYNET_FIELD(struct state, inherited, ASYNET_INT, .hidden = true),
    ASYNET_FIELD(struct state, refused_for, ASYNET_INT, .hidden = true),
    ASYNET_PER_PORT(struct state, voted, ASYNET_BOOL, .hidden = true),
    ASYNET_FIELD(struct state, votes, ASYNET_INT, .hidden = true),
    ASYNET_FIELD(struct state, attempts, ASYNET_INT));

/* The body of prepare, accepted and refuse. Ballot k · n + i is node i's, for k from 1. Ballot 0 is none. */
struct ballot {
    int64_t ballot;
};

static const struct asynet_record ballot_record =
    ASYNET_RECORD(struct ballot, ASYNET_FIELD(struct ballot, ballot, ASYNET_INT));

struct promise {
    int64_t ballot;
    struct proposal accepted; /* the latest that the acceptor has accepted */
};

static const struct asynet_record promise_record =
    ASYNET_RECORD(struct promise, ASYNET_FIELD(struct promise, ballot, ASYNET_INT),
                  ASYNET_FIELD(struct promise, accepted, ASYNET_STRUCT, .record = &proposal_record));

struct settings {
    bool backoff, stable;
    int64_t timeout_us;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(struct settings, backoff, ASYNET_BOOL, .initial = "yes",
                 .help = "give way to a higher ballot for a random, growing time, or outbid it when refused"),
    ASYNET_FIELD(struct settings, timeout_us, ASYNET_DURATION, .least = ASYNET_MS,
                 .most = 3600000 * ASYNET_MS,
                 .help = "the least time that a ballot is given; default 5d + 100ms"),
    ASYNET_FIELD(struct settings, stable, ASYNET_BOOL, .initial = "no",
                 .help = "keep promises and accepted values over a restart"));

/* checks.c */
void paxos_observe(struct asynet_run *run);
void paxos_measure(struct asynet_run *run);
void paxos_report(struct asynet_run *run);

#endif
