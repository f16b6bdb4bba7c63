/* Lamport's Paxos, for one decision. Every node is proposer, acceptor and learner. Any two majorities share
 * an acceptor, so a ballot hears of every value that an earlier one may have chosen, and takes it over. */
#include "algorithms/agreement/paxos/state.h"

/* In place of a port: a proposer's own acceptor answers it without a message. */
#define ITSELF ASYNET_NO_PORT

static void on_promise(struct asynet_node *node, asynet_port from, const void *body);
static void on_accepted(struct asynet_node *node, asynet_port from, const void *body);

/* In each phase the proposer waits for the votes of a majority. */

static void clear_votes(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->votes = 0;
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        state->voted[port] = false;
}

static void count_vote(struct state *state, asynet_port voter)
{
    if (voter == ITSELF) {
        state->votes++;
    } else if (!state->voted[voter]) {
        state->voted[voter] = true;
        state->votes++;
    }
}

static bool is_majority(const struct asynet_node *node, int votes)
{
    return votes > asynet_network_size(node) / 2;
}

/* Proposers that keep outbidding one another decide nothing. With back-off, each waits for a random time that
 * doubles with every attempt, and waits anew whenever it votes in another's ballot. */

static void plan_retry(struct asynet_node *node)
{
    enum { MOST_DOUBLINGS = 10 };
    const struct settings *settings = asynet_settings(node);
    const struct state *state = asynet_state(node);
    int64_t wait_us = settings->timeout_us;

    if (settings->backoff) {
        wait_us <<= state->attempts > MOST_DOUBLINGS ? MOST_DOUBLINGS : state->attempts - 1;
        wait_us += asynet_random(node, wait_us);
    }
    asynet_set_timer(node, RETRY, wait_us);
}

static void postpone_own_ballot(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);

    if (settings->backoff)
        plan_retry(node);
}

/* Phase 1a. The proposer picks a ballot above all that it has heard of, and asks all for a promise. */
static void prepare(struct asynet_node *node)
{
    struct state *state = asynet_state(node);
    int64_t n = asynet_network_size(node);
    int64_t highest = state->promised > state->refused_for ? state->promised : state->refused_for;
    int64_t ballot = (highest / n + 1) * n + asynet_self(node);

    state->promised = ballot; /* its own acceptor is the first to promise */
    state->phase = PREPARING;
    state->proposal = (struct proposal){ballot, asynet_input(node)};
    state->inherited = 0;
    state->attempts++;
    clear_votes(node);
    plan_retry(node);
    asynet_send_all(node, PREPARE, &(struct ballot){ballot});
    on_promise(node, ITSELF, &(struct promise){ballot, state->accepted});
}

/* Phase 1b. The acceptor promises to refuse lower ballots, and tells what it has last accepted. */
static void on_prepare(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct ballot *asked = body;
    struct state *state = asynet_state(node);

    if (state->decision != ASYNET_NONE) {
        asynet_send(node, from, DECIDE, &state->proposal);
    } else if (asked->ballot < state->promised) {
        asynet_send(node, from, REFUSE, &(struct ballot){state->promised});
    } else {
        state->promised = asked->ballot;
        postpone_own_ballot(node);
        asynet_send(node, from, PROMISE, &(struct promise){asked->ballot, state->accepted});
    }
}

/* Phase 2a. With promises from a majority, the proposer asks all to accept a value: that of the highest
 * ballot that any of them has accepted, or else its own input. */
static void on_promise(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct promise *promise = body;
    struct state *state = asynet_state(node);

    if (state->phase != PREPARING || promise->ballot != state->proposal.ballot)
        return;
    if (promise->accepted.ballot > state->inherited) {
        state->inherited = promise->accepted.ballot;
        state->proposal.value = promise->accepted.value;
    }
    count_vote(state, from);
    if (!is_majority(node, state->votes))
        return;

    state->phase = PROPOSING;
    clear_votes(node);
    asynet_send_all(node, ACCEPT, &state->proposal);

    /* Its own acceptor may have promised a higher ballot meanwhile. */
    if (state->promised == state->proposal.ballot) {
        state->accepted = state->proposal;
        on_accepted(node, ITSELF, &(struct ballot){state->proposal.ballot});
    }
}

/* Phase 2b. The acceptor accepts, unless it has promised not to. */
static void on_accept(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct proposal *proposal = body;
    struct state *state = asynet_state(node);

    if (state->decision != ASYNET_NONE) {
        asynet_send(node, from, DECIDE, &state->proposal);
    } else if (proposal->ballot < state->promised) {
        asynet_send(node, from, REFUSE, &(struct ballot){state->promised});
    } else {
        state->promised = proposal->ballot;
        state->accepted = *proposal;
        postpone_own_ballot(node);
        asynet_send(node, from, ACCEPTED, &(struct ballot){proposal->ballot});
    }
}

/* The learner keeps the proposal that won, to answer those who still propose. */
static void learn(struct asynet_node *node, struct proposal chosen)
{
    struct state *state = asynet_state(node);

    state->decision = chosen.value;
    state->proposal = chosen;
    state->phase = IDLE;
    asynet_cancel_timer(node, RETRY);
}

/* A proposal that a majority has accepted is chosen, and its proposer tells all. */
static void on_accepted(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct ballot *accepted = body;
    struct state *state = asynet_state(node);

    if (state->phase != PROPOSING || accepted->ballot != state->proposal.ballot)
        return;
    count_vote(state, from);
    if (is_majority(node, state->votes)) {
        learn(node, state->proposal);
        asynet_send_all(node, DECIDE, &state->proposal);
    }
}

static void on_decide(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct proposal *chosen = body;
    const struct state *state = asynet_state(node);

    if (state->decision == ASYNET_NONE)
        learn(node, *chosen);
}

/* A proposer that is outbid gives its ballot up. Without back-off it tries again almost at once: with no
 * pause at all, a duel on links without delay would stop the clock. */
static void on_refuse(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct settings *settings = asynet_settings(node);
    const struct ballot *higher = body;
    struct state *state = asynet_state(node);

    if (state->phase == IDLE || higher->ballot <= state->proposal.ballot)
        return;
    state->phase = IDLE;
    state->refused_for = higher->ballot;
    if (!settings->backoff)
        asynet_set_timer(node, RETRY, ASYNET_MS);
}

static void configure(struct asynet_run *run, void *values)
{
    struct settings *settings = values;

    if (!settings->timeout_us)
        settings->timeout_us = 5 * asynet_largest_delay(run) + 100 * ASYNET_MS;
}

#define AMNESIA                                                                                       \
    "-t complete:3 --inputs 1,1,2 --delay 10ms --at '0ms partition 0,1/2' --at '1s partition 0/1,2' " \
    "--at '1s restart 1' --at '1s restart 2' --at '2s heal'"

const struct asynet_algorithm paxos = {
    .name = "paxos",
    .summary = "consensus by majorities: always safe, and ends with luck",
    .idea =
        "A proposer asks all to promise to refuse lower ballots than its own. With promises from a majority "
        "it asks them to accept a value: that of the highest ballot that any of them has accepted, or else "
        "its input. Once a majority accepts, it tells all. Every node proposes until it knows the decision. "
        "No timing can make it disagree, but proposers can outbid one another for ever.",
    .cost = "At most 5(n - 1) messages and five delays a ballot. The number of ballots has no bound.",
    .source = "Lamport, Paxos Made Simple, 2001",
    .sample = "complete:5",
    .model = {ASYNET_COMPLETE, ASYNET_ASYNCHRONOUS,
              ASYNET_CRASHES | ASYNET_RESTARTS_IF_STABLE | ASYNET_RAW_CHANNEL,
              "a live majority and some luck, but only in order to end; and stable=yes, if nodes restart"},
    .state = &state_record,
    .settings = &settings_record,
    .messages = (const struct asynet_message_type[]){[PREPARE] = {"prepare", on_prepare, &ballot_record},
                                                     [PROMISE] = {"promise", on_promise, &promise_record},
                                                     [ACCEPT] = {"accept", on_accept, &proposal_record},
                                                     [ACCEPTED] = {"accepted", on_accepted, &ballot_record},
                                                     [REFUSE] = {"refuse", on_refuse, &ballot_record},
                                                     [DECIDE] = {"decide", on_decide, &proposal_record},
                                                     {0}},
    .timers = (const struct asynet_timer_type[]){[RETRY] = {"retry", prepare}, {0}},
    .inputs_below = 100,
    .configure = configure,
    .start = prepare,
    .problem = &asynet_consensus_problem,
    .checks.observe = paxos_observe,
    .checks.properties = (const struct asynet_property[]){CONSENSUS_UNIFORMITY, {0}},
    .checks.measure = paxos_measure,
    .checks.report = paxos_report,
    .experiments =
        (const struct asynet_experiment[]){
            {"The slow links that make sync-consensus disagree only keep one node waiting.",
             "-t complete:3 --inputs 0,1,1 --delay 10ms --link 0-1:delay=600ms --link 0-2:delay=600ms", NULL,
             "Every node decides 1"},
            {"Without back-off, proposers outbid one another again and again: after two seconds, nothing is decided.",
             "-t complete:5 --delay 60ms --set backoff=no --until 2s --net sim", NULL,
             "no proposer has seen its ballot through"},
            {"With back-off the same network decides.", "-t complete:5 --delay 60ms", NULL,
             "Every node decides"},
            {"Without a majority it stays safe, and can never decide.",
             "-t complete:5 --at '0ms crash 2' --at '0ms crash 3' --at '0ms crash 4'", "termination",
             "no ballot can gather a majority of 3"},
            {"Nodes 0 and 1 decide. Then 1 restarts, has forgotten what it accepted, and decides anew with 2.",
             AMNESIA, "uniform-agreement", "a crashed node stays down, but node 1 restarted"},
            {"With its promise and its accepted value in stable storage, it leads 2 to the first decision.",
             AMNESIA " --set stable=yes", NULL, "Every correct node decides 1"},
            {0}},
};
