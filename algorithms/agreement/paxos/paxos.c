/* Lamport's Paxos, for one decision. Every node is proposer, acceptor and learner. Any two majorities share
 * an acceptor, so a ballot hears of every value that an earlier one may have chosen, and takes it over. */
#include <inttypes.h>

#include "algorithms/problems/consensus/consensus.h"

enum { PREPARE, PROMISE, ACCEPT, ACCEPTED, REFUSE, DECIDE };
enum { RETRY };
enum { MOST_DOUBLINGS = 10 };

#define ITSELF ASYNET_NO_PORT

struct settings {
    bool backoff;
    int64_t timeout_us;
};

/* Ballot k · n + i is node i's, for k from 1. Ballot 0 is none. */
struct ballot {
    int64_t ballot;
};

struct proposal {
    int64_t ballot, value;
};

struct vote {
    int64_t ballot;
    struct proposal accepted; /* the latest that the voter has accepted */
};

struct state {
    int64_t decision;

    int64_t promised; /* as acceptor */
    struct proposal accepted;

    enum { IDLE, PREPARING, PROPOSING } phase; /* as proposer */
    struct proposal proposal;
    int64_t inherited;   /* the ballot whose value it has taken over */
    int64_t refused_for; /* the highest ballot that a refusal has named */
    bool *voted;
    int votes;
    int64_t attempts;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(struct settings, backoff, ASYNET_BOOL, .initial = "yes",
                 .help = "give way to a higher ballot for a random, growing time, or outbid it when refused"),
    ASYNET_FIELD(struct settings, timeout_us, ASYNET_DURATION, .least = ASYNET_MS,
                 .most = 3600000 * ASYNET_MS,
                 .help = "the least time that a ballot is given; default 5d + 100ms"));

static const struct asynet_record proposal_record =
    ASYNET_RECORD(struct proposal, ASYNET_FIELD(struct proposal, ballot, ASYNET_INT),
                  ASYNET_FIELD(struct proposal, value, ASYNET_MAYBE, .forgeable = true));

static const struct asynet_record vote_record =
    ASYNET_RECORD(struct vote, ASYNET_FIELD(struct vote, ballot, ASYNET_INT),
                  ASYNET_FIELD(struct vote, accepted, ASYNET_STRUCT, .record = &proposal_record));

static const struct asynet_record ballot_record =
    ASYNET_RECORD(struct ballot, ASYNET_FIELD(struct ballot, ballot, ASYNET_INT));

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_DECISION(struct state), ASYNET_FIELD(struct state, promised, ASYNET_INT),
    ASYNET_FIELD(struct state, accepted, ASYNET_STRUCT, .record = &proposal_record),
    ASYNET_FIELD(struct state, phase, ASYNET_ENUM, .labels = ASYNET_LABELS("idle", "preparing", "proposing")),
    ASYNET_FIELD(struct state, proposal, ASYNET_STRUCT, .record = &proposal_record),
    ASYNET_FIELD(struct state, inherited, ASYNET_INT, .hidden = true),
    ASYNET_FIELD(struct state, refused_for, ASYNET_INT, .hidden = true),
    ASYNET_PER_PORT(struct state, voted, ASYNET_BOOL, .hidden = true),
    ASYNET_FIELD(struct state, votes, ASYNET_INT, .hidden = true),
    ASYNET_FIELD(struct state, attempts, ASYNET_INT));

static void configure(struct asynet_run *run, void *values)
{
    struct settings *settings = values;

    if (!settings->timeout_us)
        settings->timeout_us = 5 * asynet_largest_delay(run) + 100 * ASYNET_MS;
}

static bool backs_off(const struct asynet_node *node)
{
    return ((const struct settings *)asynet_settings(node))->backoff;
}

static void retry_later(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    const struct state *state = asynet_state(node);
    int64_t wait_us = settings->timeout_us;

    if (settings->backoff) {
        wait_us <<= state->attempts > MOST_DOUBLINGS ? MOST_DOUBLINGS : state->attempts - 1;
        wait_us += asynet_random(node, wait_us);
    }
    asynet_set_timer(node, RETRY, wait_us);
}

/* The learner. It keeps the proposal that won, to answer those who still propose. */

static void on_decide(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    if (state->decision != ASYNET_NONE)
        return;
    state->proposal = *(const struct proposal *)body;
    state->decision = state->proposal.value;
    state->phase = IDLE;
    asynet_cancel_timer(node, RETRY);
}

/* The acceptor. */

static bool admits(struct asynet_node *node, asynet_port from, int64_t ballot)
{
    struct state *state = asynet_state(node);

    if (state->decision != ASYNET_NONE) {
        asynet_send(node, from, DECIDE, &state->proposal);
        return false;
    }
    if (ballot < state->promised) {
        asynet_send(node, from, REFUSE, &(struct ballot){state->promised});
        return false;
    }
    state->promised = ballot;
    if (backs_off(node))
        retry_later(node);
    return true;
}

static void on_prepare(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct ballot *prepare = body;
    const struct state *state = asynet_state(node);

    if (admits(node, from, prepare->ballot))
        asynet_send(node, from, PROMISE, &(struct vote){prepare->ballot, state->accepted});
}

static void on_accept(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct proposal *proposal = body;
    struct state *state = asynet_state(node);

    if (!admits(node, from, proposal->ballot))
        return;
    state->accepted = *proposal;
    asynet_send(node, from, ACCEPTED, &(struct ballot){proposal->ballot});
}

/* The proposer. Its own acceptor answers it without a message. */

static void open_vote(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->votes = 0;
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        state->voted[port] = false;
}

static bool makes_majority(struct asynet_node *node, asynet_port voter)
{
    struct state *state = asynet_state(node);

    if (voter != ITSELF) {
        if (state->voted[voter])
            return false;
        state->voted[voter] = true;
    }
    return ++state->votes > asynet_network_size(node) / 2;
}

static void on_accepted(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct ballot *vote = body;
    struct state *state = asynet_state(node);

    if (state->phase != PROPOSING || vote->ballot != state->proposal.ballot || !makes_majority(node, from))
        return;
    on_decide(node, ITSELF, &state->proposal);
    asynet_send_all(node, DECIDE, &state->proposal);
}

static void on_promise(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct vote *vote = body;
    struct state *state = asynet_state(node);

    if (state->phase != PREPARING || vote->ballot != state->proposal.ballot)
        return;
    if (vote->accepted.ballot > state->inherited) {
        state->inherited = vote->accepted.ballot;
        state->proposal.value = vote->accepted.value;
    }
    if (!makes_majority(node, from))
        return;
    state->phase = PROPOSING;
    open_vote(node);
    asynet_send_all(node, ACCEPT, &state->proposal);
    if (state->promised == vote->ballot) {
        state->accepted = state->proposal;
        on_accepted(node, ITSELF, &(struct ballot){vote->ballot});
    }
}

static void prepare(struct asynet_node *node)
{
    struct state *state = asynet_state(node);
    int64_t n = asynet_network_size(node);
    int64_t highest = state->promised > state->refused_for ? state->promised : state->refused_for;

    state->promised = (highest / n + 1) * n + asynet_self(node);
    state->proposal = (struct proposal){state->promised, asynet_input(node)};
    state->inherited = 0;
    state->phase = PREPARING;
    state->attempts++;
    open_vote(node);
    retry_later(node);
    asynet_send_all(node, PREPARE, &(struct ballot){state->promised});
    on_promise(node, ITSELF, &(struct vote){state->promised, state->accepted});
}

/* Even an eager proposer pauses, or a duel on links without delay would stop the clock. */
static void on_refuse(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct ballot *higher = body;
    struct state *state = asynet_state(node);

    if (state->phase == IDLE || higher->ballot <= state->proposal.ballot)
        return;
    state->phase = IDLE;
    state->refused_for = higher->ballot;
    if (!backs_off(node))
        asynet_set_timer(node, RETRY, ASYNET_MS);
}

/* Theorems. */

static int64_t count_ballots(const struct asynet_run *run)
{
    int64_t ballots = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        ballots += ((const struct state *)asynet_state_of(run, id))->attempts;
    return ballots;
}

static bool hears(const struct asynet_run *run, asynet_id id, asynet_port port)
{
    return asynet_is_up(run, asynet_neighbour(asynet_node(run, id), port)) && !asynet_is_cut(run, id, port);
}

static bool reaches_majority(const struct asynet_run *run, asynet_id id)
{
    int voters = 1;

    for (asynet_port port = 0; port < asynet_degree(asynet_node(run, id)); port++)
        voters += hears(run, id, port);
    return voters > asynet_nodes(run) / 2;
}

static bool has_majority(const struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_up(run, id) && reaches_majority(run, id))
            return true;
    return false;
}

static bool is_undecided(const struct asynet_run *run, asynet_id id)
{
    return asynet_is_up(run, id) && consensus_decision(run, id) == ASYNET_NONE;
}

/* It can neither win a vote, nor finish one that is under way, nor be told the decision. */
static bool is_stranded(const struct asynet_run *run, asynet_id id)
{
    const struct asynet_node *node = asynet_node(run, id);

    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (hears(run, id, port) && !is_undecided(run, asynet_neighbour(node, port)))
            return false;
    return ((const struct state *)asynet_state_of(run, id))->phase != PROPOSING && !reaches_majority(run, id);
}

static bool all_undecided_are_stranded(const struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (is_undecided(run, id) && !is_stranded(run, id))
            return false;
    return true;
}

/* A duel without back-off shifts by a millisecond a ballot, so on slow links it may be long and yet end. */
static int64_t most_ballots(const struct asynet_run *run)
{
    enum { BALLOTS_EACH = 10000, BALLOTS_PER_MS_OF_DELAY = 10 };

    return (BALLOTS_EACH + BALLOTS_PER_MS_OF_DELAY * asynet_largest_delay(run) / ASYNET_MS) *
           asynet_nodes(run);
}

struct vigil {
    int64_t surveyed_us;
    bool stranded; /* all undecided nodes were, then */
    bool unlucky;  /* it has taken too many ballots */
};

static const struct asynet_record vigil_record =
    ASYNET_RECORD(struct vigil, ASYNET_FIELD(struct vigil, surveyed_us, ASYNET_DURATION),
                  ASYNET_FIELD(struct vigil, stranded, ASYNET_BOOL, .hidden = true),
                  ASYNET_FIELD(struct vigil, unlucky, ASYNET_BOOL, .hidden = true));

/* Proposers never tire, so an observer ends a run that leads nowhere. It looks twice, as a decision may be on
 * its way from a node that has just crashed. */
static void observe(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    const struct asynet_step *step = asynet_step(run);
    struct vigil *vigil = asynet_memory(run, &vigil_record);
    bool was_stranded = vigil->stranded;

    if (step->time_us - vigil->surveyed_us <= settings->timeout_us + asynet_largest_delay(run) ||
        !is_undecided(run, step->node))
        return;
    vigil->surveyed_us = step->time_us;
    vigil->stranded = all_undecided_are_stranded(run);
    vigil->unlucky = count_ballots(run) > most_ballots(run);
    if ((was_stranded && vigil->stranded) || vigil->unlucky)
        asynet_give_up(run);
}

static void measure(struct asynet_run *run)
{
    const struct vigil *vigil = asynet_memory(run, &vigil_record);

    asynet_fact(run, "ballots", count_ballots(run));
    if (!has_majority(run))
        asynet_assumption_broken(run, "a majority stays up and connected, but none did");
    else if (vigil->unlucky && !all_undecided_are_stranded(run))
        asynet_assumption_broken(run, "with luck a ballot gets through, but %s were not enough",
                                 asynet_count(run, count_ballots(run), "ballot"));
    asynet_expect_messages(run, 0, 5 * count_ballots(run) * (asynet_nodes(run) - 1), "5(n - 1) a ballot");
}

static void report(struct asynet_run *run)
{
    const struct proposal *chosen = NULL;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct state *state = asynet_state_of(run, id);

        if (state->decision != ASYNET_NONE && (!chosen || state->proposal.ballot < chosen->ballot))
            chosen = &state->proposal;
    }
    asynet_blank_line(run);
    if (chosen) {
        asynet_id proposer = (asynet_id)(chosen->ballot % asynet_nodes(run));

        asynet_say(run, "A majority accepted node %s's ballot %" PRId64 ", with %s.",
                   asynet_name(run, proposer), chosen->ballot,
                   chosen->value == consensus_input(run, proposer)
                       ? "its own input"
                       : "a value taken over from an earlier ballot");
    } else if (!has_majority(run)) {
        asynet_say(run, "Safe, but no ballot can gather a majority of %d.", asynet_nodes(run) / 2 + 1);
    } else {
        asynet_say(run,
                   "Safe, but no proposer has seen its ballot through before it was outbid or given up.");
    }
    asynet_say(run, "%s begun, %s sent.", asynet_count(run, count_ballots(run), "ballot"),
               asynet_count(run, asynet_sent_of_type(run, REFUSE), "refusal"));
}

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
    .model = {ASYNET_COMPLETE, ASYNET_ASYNCHRONOUS, ASYNET_CRASHES | ASYNET_RAW_CHANNEL,
              "a live majority and some luck, but only in order to end"},
    .state = &state_record,
    .settings = &settings_record,
    .messages = (const struct asynet_message_type[]){[PREPARE] = {"prepare", on_prepare, &ballot_record},
                                                     [PROMISE] = {"promise", on_promise, &vote_record},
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
    .checks.observe = observe,
    .checks.properties = (const struct asynet_property[]){CONSENSUS_UNIFORMITY, {0}},
    .checks.measure = measure,
    .checks.report = report,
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
            {0}},
};
