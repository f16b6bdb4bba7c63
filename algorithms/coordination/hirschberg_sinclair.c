/* Hirschberg and Sinclair's election on a two-way ring: in phase k a candidate probes 2^k hops each way, and
 * goes on only if it is the largest there. */
#include <math.h>

#include "algorithms/coordination/shared/leader.h"

enum { PROBE, REPLY, ELECTED };

struct state {
    enum asynet_status status;
    int64_t leader_uid;
    int phase;     /* the last that it began */
    bool *replied; /* in that phase */
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_STATUS(struct state), ASYNET_FIELD(struct state, leader_uid, ASYNET_MAYBE),
    ASYNET_FIELD(struct state, phase, ASYNET_INT, .look = ASYNET_LOOK_PROGRESS),
    ASYNET_PER_PORT(struct state, replied, ASYNET_BOOL));

struct probe {
    int64_t uid;
    int phase;
    int64_t hops; /* that it may still go, this one included */
};

static const struct asynet_record probe_record = ASYNET_RECORD(
    struct probe, ASYNET_FIELD(struct probe, uid, ASYNET_INT, .forgeable = true),
    ASYNET_FIELD(struct probe, phase, ASYNET_INT), ASYNET_FIELD(struct probe, hops, ASYNET_INT));

struct reply {
    int64_t uid;
    int phase;
};

static const struct asynet_record reply_record = ASYNET_RECORD(
    struct reply, ASYNET_FIELD(struct reply, uid, ASYNET_INT), ASYNET_FIELD(struct reply, phase, ASYNET_INT));

struct elected {
    int64_t uid;
};

static const struct asynet_record elected_record =
    ASYNET_RECORD(struct elected, ASYNET_FIELD(struct elected, uid, ASYNET_INT, .forgeable = true));

/* In a ring of two, the one link leads both ways round. */
static asynet_port onward(const struct asynet_node *node, asynet_port from)
{
    return asynet_degree(node) - 1 - from;
}

static void begin_phase(struct asynet_node *node, int phase)
{
    struct state *state = asynet_state(node);

    state->phase = phase;
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        state->replied[port] = false;
    asynet_send_all(node, PROBE, &(struct probe){asynet_uid(node), phase, INT64_C(1) << phase});
}

/* Takes note of the leader, and passes the news on. It stops where it began, at a node that knows already. */
static void learn_and_announce(struct asynet_node *node, int64_t uid)
{
    struct state *state = asynet_state(node);

    if (state->status != ASYNET_UNKNOWN)
        return;
    state->status = uid == asynet_uid(node) ? ASYNET_LEADER : ASYNET_NONLEADER;
    state->leader_uid = uid;
    if (asynet_successor(node) != ASYNET_NO_PORT)
        asynet_send(node, asynet_successor(node), ELECTED, &(struct elected){uid});
}

static void start(struct asynet_node *node)
{
    if (asynet_degree(node) == 0)
        learn_and_announce(node, asynet_uid(node));
    else
        begin_phase(node, 0);
}

/* A probe with a smaller UID is swallowed, and so its candidate never hears of it again. */
static void on_probe(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct probe *probe = body;

    if (probe->uid == asynet_uid(node))
        learn_and_announce(node, probe->uid);
    else if (probe->uid > asynet_uid(node) && probe->hops > 1)
        asynet_send(node, onward(node, from), PROBE,
                    &(struct probe){probe->uid, probe->phase, probe->hops - 1});
    else if (probe->uid > asynet_uid(node))
        asynet_send(node, from, REPLY, &(struct reply){probe->uid, probe->phase});
}

static void on_reply(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct reply *reply = body;
    struct state *state = asynet_state(node);

    if (reply->uid > asynet_uid(node)) {
        asynet_send(node, onward(node, from), REPLY, reply);
    } else if (reply->uid == asynet_uid(node) && reply->phase == state->phase) {
        state->replied[from] = true;
        if (state->replied[onward(node, from)])
            begin_phase(node, state->phase + 1);
    }
}

static void on_elected(struct asynet_node *node, asynet_port from, const void *body)
{
    learn_and_announce(node, ((const struct elected *)body)->uid);
}

/* Theorems. */

static void configure(struct asynet_run *run, void *settings)
{
    if (asynet_is_directed(run))
        asynet_refuse(run, "it needs a ring whose links go both ways; try --undirected, or ring-election");
}

static int phase_of(const struct asynet_run *run, asynet_id id)
{
    return ((const struct state *)asynet_state_of(run, id))->phase;
}

/* This is why at most n / (2^(k-1) + 1) nodes begin phase k. It is judged when a reply has come home. */
static void check_survivors(struct asynet_run *run)
{
    const struct asynet_step *step = asynet_step(run);
    const struct asynet_node *candidate = asynet_node(run, step->node);
    const struct reply *reply = step->message && step->message->type == REPLY ? step->message->body : NULL;
    int phase = phase_of(run, step->node);

    if (!reply || reply->uid != asynet_uid(candidate) || phase == 0)
        return;
    for (asynet_port way = 0; way < asynet_degree(candidate); way++) {
        const struct asynet_node *node = candidate;
        asynet_port port = way;

        for (int hops = 1; hops <= ldexp(1, phase - 1) && hops < asynet_nodes(run); hops++) {
            const struct asynet_node *next = asynet_node(run, asynet_neighbour(node, port));

            if (asynet_uid(next) > asynet_uid(candidate))
                asynet_violated(run, "node %s is in phase %d, though node %s is larger and only %s away",
                                asynet_name(run, step->node), phase, asynet_name(run, asynet_self(next)),
                                asynet_count(run, hops, "hop"));
            port = onward(next, asynet_port_to(next, asynet_self(node)));
            node = next;
        }
    }
}

static int count_phases(const struct asynet_run *run)
{
    int last = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (phase_of(run, id) > last)
            last = phase_of(run, id);
    return last + 1;
}

static void measure(struct asynet_run *run)
{
    int64_t n = asynet_nodes(run), phases = 1 + (int64_t)ceil(log2((double)n));

    asynet_fact(run, "phases", count_phases(run));
    asynet_expect_messages(run, n > 1 ? 3 * n : 0, 8 * n * phases + n, "3n to 8n(1 + ⌈log₂ n⌉) + n");
}

static void report(struct asynet_run *run)
{
    const char *counts = "";

    if (asynet_nodes(run) == 1)
        return;
    for (int phase = 0, phases = count_phases(run); phase < phases; phase++) {
        int candidates = 0;

        for (asynet_id id = 0; id < asynet_nodes(run); id++)
            candidates += phase_of(run, id) >= phase;
        counts = asynet_text(run, "%s%s%d", counts, phase ? " → " : "", candidates);
    }
    asynet_blank_line(run);
    asynet_say(run, "Candidates in each phase: %s.", counts);
    asynet_say(run, "Probes and replies took %s, and the announcement took %s.",
               asynet_count(run, asynet_sent(run) - asynet_sent_of_type(run, ELECTED), "hop"),
               asynet_count(run, asynet_sent_of_type(run, ELECTED), "hop"));
}

const struct asynet_algorithm hirschberg_sinclair = {
    .name = "hirschberg-sinclair",
    .summary = "candidates probe twice as far in each phase, both ways round a ring",
    .idea =
        "In phase k a candidate sends its UID 2^k hops each way. A larger node swallows it; else the last one "
        "sends it back. With both replies the candidate begins the next phase, so those that remain lie ever "
        "farther apart. The one whose probe comes all the way round is elected, and announces that.",
    .cost = "At most 8n(1 + ⌈log₂ n⌉) messages, and n to announce.",
    .source = "Hirschberg and Sinclair, 1980; Lynch, Distributed Algorithms: HS",
    .sample = "ring:8",
    .model = {ASYNET_RING, .assumes = "the links go both ways"},
    .state = &state_record,
    .messages = (const struct asynet_message_type[]){[PROBE] = {"probe", on_probe, &probe_record},
                                                     [REPLY] = {"reply", on_reply, &reply_record},
                                                     [ELECTED] = {"elected", on_elected, &elected_record},
                                                     {0}},
    .configure = configure,
    .start = start,
    .problem = &asynet_election_problem,
    .checks.properties =
        (const struct asynet_property[]){LEADER_KNOWN,
                                         {"survivors",
                                          "a node in phase k is the largest within 2^(k-1) hops each way",
                                          check_survivors, NULL, ASYNET_ANY_ORDER},
                                         {0}},
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){
            {"Descending UIDs cost ring-election n(n + 1)/2 + n messages, which is 2,144 on this ring.",
             "-t ring:64 --uids descending --delay 2ms", NULL, "632 messages"},
            {"With twice the nodes it needs four times as many, 8,384, and this needs twice as many.",
             "-t ring:128 --uids descending --delay 2ms", NULL, "1,272 messages"},
            {"Its own bad case keeps half the candidates in each phase.",
             "-t ring:16 --uids 15,0,8,1,12,2,9,3,14,4,10,5,13,6,11,7", NULL, "16 → 8 → 4 → 2 → 1"},
            {"One crash breaks the ring.", "-t ring:8 --at '0ms crash 3'", "largest-uid-leads",
             "the announcement took 0 hops"},
            {0}},
};
