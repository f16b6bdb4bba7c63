/* What properties and reports can see: the whole network, read-only. No handler has this view. */
#ifndef ASYNET_CHECK_H
#define ASYNET_CHECK_H

#include <asynet/node.h>

#define ASYNET_PRINTF __attribute__((format(printf, 2, 3)))

struct asynet_run;

/* The graph. Ask a node for its uid, input, degree and neighbours with the functions of node.h. */
int asynet_nodes(const struct asynet_run *run);     /* n */
int64_t asynet_links(const struct asynet_run *run); /* m */
int64_t asynet_edges(const struct asynet_run *run); /* E: directed edges, 2m when undirected */
bool asynet_is_directed(const struct asynet_run *run);
asynet_id asynet_root_of(const struct asynet_run *run);
const struct asynet_node *asynet_node(const struct asynet_run *run, asynet_id id);
const int32_t *asynet_hops(struct asynet_run *run, asynet_id from); /* to each node; the root's are cached */
int asynet_eccentricity(struct asynet_run *run);                    /* e, the root's */
int asynet_diameter(struct asynet_run *run);                        /* D */
int asynet_diameter_bound(struct asynet_run *run); /* D, or more if a large graph makes D slow to find */
/* For each node, the least id that it can reach now, ignoring direction; no node for one that is down. */
const asynet_id *asynet_components(struct asynet_run *run);

/* Links. */
int64_t asynet_delay(const struct asynet_run *run, asynet_id from, asynet_port port); /* as it is now */
int64_t
asynet_largest_delay(const struct asynet_run *run);       /* d: with jitter, and with every planned change */
bool asynet_has_exact_time(const struct asynet_run *run); /* simulated, on clean links, with no fault */
/* The same on any network: but for what a real host adds, each message takes just its link's delay. */
bool asynet_has_steady_links(const struct asynet_run *run);
/* False where a search or a schedule chose the steps, so that their times mean nothing. */
bool asynet_is_timed(const struct asynet_run *run);
/* Whether nothing gets through this link now. Two nodes of one component need not reach each other directly.
 */
bool asynet_is_cut(const struct asynet_run *run, asynet_id from, asynet_port port);

/* The answers by weight, which are cached: from the root to each node by Dijkstra, and Kruskal's tree, which
 * ignores direction and goes by asynet_link_key(). Other trees can be as light only if weights tie. */
enum asynet_minimum { ASYNET_IN_NO_MST, ASYNET_IN_ANOTHER_MST, ASYNET_IN_KRUSKALS_MST };

const double *asynet_distances(struct asynet_run *run); /* NULL if a weight is negative */
enum asynet_minimum asynet_minimum(struct asynet_run *run, asynet_id from, asynet_port port);

/* False across hosts, where only the causal order is known: a property that needs more is undecided. */
bool asynet_has_real_time(const struct asynet_run *run);

/* State. asynet_read() gives the integer, boolean, enum, port or node at the top of a state that has this
 * name. */
const void *asynet_state_of(const struct asynet_run *run, asynet_id id);
const void *asynet_settings_of(const struct asynet_run *run);
const struct asynet_field *asynet_find_field(const struct asynet_run *run, const char *name); /* or NULL */
int64_t asynet_read(const struct asynet_run *run, asynet_id id, const char *name);
const struct asynet_cut *asynet_cut_of(const struct asynet_run *run, asynet_id id); /* its latest, or NULL */

/* Faults. A node that is down keeps its last state. A correct one has never crashed and is not Byzantine. */
bool asynet_has_started(const struct asynet_run *run, asynet_id id);
bool asynet_is_up(const struct asynet_run *run, asynet_id id);
bool asynet_is_paused(const struct asynet_run *run,
                      asynet_id id); /* it is up, and all its links count as cut */
bool asynet_is_correct(const struct asynet_run *run, asynet_id id);
bool asynet_is_byzantine(const struct asynet_run *run, asynet_id id);
int asynet_restarts(const struct asynet_run *run, asynet_id id);
int64_t asynet_crash_time(const struct asynet_run *run, asynet_id id); /* of its latest, or ASYNET_NONE */
int asynet_faulty_nodes(const struct asynet_run *run);
int64_t asynet_clock_of(const struct asynet_run *run, asynet_id id, int64_t time_us); /* what it shows then */

/* The algorithm's messages that are on their way over one link, oldest first, up to NULL. */
const struct asynet_message *asynet_in_flight(const struct asynet_run *run, asynet_id from, asynet_port port);
const struct asynet_message *asynet_next_in_flight(const struct asynet_run *run,
                                                   const struct asynet_message *message);

/* Messages are numbered from 1, in the order of sending. Keep such numbers in hidden fields of a memory. */
int64_t asynet_message_number(const struct asynet_message *message);
int64_t asynet_latest_message_number(const struct asynet_run *run);

/* Counts so far, of the algorithm's own messages and rounds. */
int64_t asynet_sent(const struct asynet_run *run);
int64_t asynet_sent_of_type(const struct asynet_run *run, int type);
int64_t asynet_markers_sent(const struct asynet_run *run); /* by the snapshot layer */
int asynet_rounds(const struct asynet_run *run);
int asynet_rounds_done(const struct asynet_run *run, asynet_id id); /* how many this node has computed */
int64_t asynet_elapsed(const struct asynet_run *run);               /* up to the last delivery */
bool asynet_came_to_rest(const struct asynet_run *run);             /* it has ended, and not by --until */

/* The latest step: one node's answer to its start, a message or a timer. */
struct asynet_step {
    int64_t number; /* from 1 */
    int64_t time_us;
    asynet_id node;
    const struct asynet_message *message; /* the algorithm's own that arrived, or NULL */
    int first_note;                       /* the notes from this index on were made in the step */
};

const struct asynet_step *asynet_step(const struct asynet_run *run);

struct asynet_note {
    asynet_id node;
    int type;
    const void *body;
    int64_t step, time_us;
    int round;
    int restarts; /* of its node, before it */
    const int32_t
        *past; /* for a `causal` algorithm: how many of each node's notes lead up to it, itself included */
};

/* Every note so far, in an order that agrees with real time and with causality. */
const struct asynet_note *asynet_notes(const struct asynet_run *run, int *count);
bool asynet_happened_before(const struct asynet_note *earlier, const struct asynet_note *later);

/* What checks remember between steps: one struct for each record, fresh when first asked for. In the
 * catalogue, its durations and hidden fields are for the report alone: a search takes states that differ only
 * in those for one. */
void *asynet_memory(struct asynet_run *run, const struct asynet_record *record);

/* Zeroed memory, and text, that last until the check returns. */
void *asynet_check_scratch(struct asynet_run *run, size_t count, size_t size);
const char *asynet_text(struct asynet_run *run, const char *format, ...) ASYNET_PRINTF;
const char *asynet_name(struct asynet_run *run, asynet_id id);
const char *asynet_duration(struct asynet_run *run, int64_t duration_us);          /* "12.5 ms" */
const char *asynet_count(struct asynet_run *run, int64_t count, const char *noun); /* "2 hops" */
const char *asynet_padded(struct asynet_run *run, const char *text, int columns);  /* for tables */
int asynet_columns(const char *text);                                              /* on a terminal */

/* Verdicts, of the property whose function is running. It holds unless it says otherwise; its first violation
 * stands, and is given the step. One with no function is undecided. */
void asynet_violated(struct asynet_run *run, const char *format, ...) ASYNET_PRINTF;
void asynet_undecided(struct asynet_run *run, const char *format, ...) ASYNET_PRINTF;
void asynet_holds(struct asynet_run *run, const char *format, ...) ASYNET_PRINTF; /* words this run's proof */
void asynet_does_not_apply(struct asynet_run *run); /* under these settings; the result leaves it out */

/* Witnesses: what a violation points to, and the page marks in red. A node is one if the violation's words
 * have its asynet_name(). Each function below returns `name`, and makes a witness if the words have that:
 *
 *     asynet_violated(run, "%s came too late", asynet_witness_message(run, number, "the vote"));
 *
 * A violation at the end is given the latest step among its witnesses. If they have none, it is given the
 * crash or loss that comes nearest to the first node that it names. */
const char *asynet_witness_step(struct asynet_run *run, asynet_id id, int64_t step, const char *name);
const char *asynet_witness_message(struct asynet_run *run, int64_t number, const char *name);
/* The message that was sent to this node in this step, if it was lost or is still on its way. */
const char *asynet_witness_missing(struct asynet_run *run, int64_t step, asynet_id to, const char *name);
/* The first of this node's messages that was lost or came twice, in words of its own: "share from 1 to 5 was
 * lost". NULL if there is none. */
const char *asynet_witness_mishap(struct asynet_run *run, asynet_id from);

/* Remembers the latest step under its node and a constant label, such as "request". Only a witness may depend
 * on a bookmark, for a search does not tell states apart by them, as it would by a number in a memory. */
void asynet_bookmark(struct asynet_run *run, const char *label);
int64_t asynet_bookmarked(const struct asynet_run *run, asynet_id id,
                          const char *label); /* the latest, or 0 */

enum asynet_property_flag {
    /* Something must happen in the end: when --until stops the run first, the end is undecided. */
    ASYNET_LIVENESS = 1,
    /* `invariant` walks the whole network. On a large run it is given up as undecided. Prefer one that looks
     * only at what asynet_step() changed. */
    ASYNET_COSTLY = 2,
    /* Claimed only for runs with no crash, partition, traitor or late round, on the reliable channel. */
    ASYNET_FAULT_FREE = 4,
    /* It reads weights, so a run that checks it has them. A file that asks for any has them anyway. */
    ASYNET_WEIGHTED = 8,
    /* These four say what it reads, so that a search may leave out orders that it cannot tell apart.
     *
     * It reads the nodes' states, and nothing else that changes. */
    ASYNET_STATES_ONLY = 16,
    /* Memory, notes, counts and the step tell it nothing that depends on the order of steps at different
     * nodes, unless messages lead from one to the other; nor, in rounds, on when a message reaches its inbox.
     * This speaks for the `observe` and `measure` beside it too. It may read any state and link, as the
     * search sees it do that, and it may rely on the other invariants. */
    ASYNET_ANY_ORDER = 32,
    /* As that, and a step in which a node ignores its message tells it nothing. */
    ASYNET_EFFECTS_ONLY = 64 | ASYNET_ANY_ORDER,
    /* As that, and before the end it reads only the notes, and not which step made them. */
    ASYNET_NOTES_ONLY = 128 | ASYNET_EFFECTS_ONLY,
};

struct asynet_property {
    const char *name;
    const char *statement;
    void (*invariant)(struct asynet_run *run); /* after every step */
    void (*at_end)(struct asynet_run *run);
    unsigned flags;
};

/* The properties message-count, round-count and time-bound, for a run that came to rest without faults. The
 * formula is shown as given: "2m - (n - 1)". A time bound is judged under exact time, and else only shown. */
void asynet_expect_messages(struct asynet_run *run, int64_t least, int64_t most, const char *formula);
void asynet_expect_rounds(struct asynet_run *run, int64_t least, int64_t most, const char *formula);
void asynet_expect_time(struct asynet_run *run, const char *what, int64_t measured_us, int64_t most_us,
                        const char *formula);

/* Facts are observations that are no fault. ASYNET_NONE and ASYNET_NO_NODE show as null. */
void asynet_fact(struct asynet_run *run, const char *name, int64_t value);
void asynet_fact_bool(struct asynet_run *run, const char *name, bool value);
void asynet_fact_real(struct asynet_run *run, const char *name, double value);
void asynet_fact_weight(struct asynet_run *run, const char *name, double value);
void asynet_fact_node(struct asynet_run *run, const char *name, asynet_id value);
void asynet_fact_list(struct asynet_run *run, const char *name, const int64_t *values, int count);

/* Says that the run left the model, as with more crashes than f. The runtime says so itself for a kind of
 * fault that the model does not tolerate at all. */
void asynet_assumption_broken(struct asynet_run *run, const char *format, ...) ASYNET_PRINTF;

/* In `observe`: from here the nodes would only retry for ever. The run ends with this step, unless a fault or
 * --until is still to come. Name the cause in `measure`, with asynet_assumption_broken(). */
void asynet_give_up(struct asynet_run *run);

/* Adds a line, or a blank one, to the text report. A report fits a screen, whatever the size of the network.
 */
void asynet_say(struct asynet_run *run, const char *format, ...) ASYNET_PRINTF;
void asynet_blank_line(struct asynet_run *run);

/* In `configure`: stops before the run, with exit status 2. */
void asynet_refuse(struct asynet_run *run, const char *format, ...) ASYNET_PRINTF;

/* What is claimed and told about a run. Each part is optional. */
struct asynet_checks {
    void (*observe)(struct asynet_run *run);  /* after every step, before the invariants: keeps memory */
    const struct asynet_property *properties; /* up to one without a name */
    void (*measure)(struct asynet_run *run);  /* at the end: facts, costs and broken assumptions */
    void (*report)(struct asynet_run *run);   /* the answer first, then why */
};

#endif
