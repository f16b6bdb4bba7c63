/* What aggregate shares with its checks. */
#ifndef ALGORITHMS_ROUNDS_AGGREGATE_STATE_H
#define ALGORITHMS_ROUNDS_AGGREGATE_STATE_H

#include <asynet/asynet.h>

struct tally {
    int64_t input, votes;
};

static const struct asynet_record tally_record =
    ASYNET_RECORD(struct tally, ASYNET_FIELD(struct tally, input, ASYNET_INT),
                  ASYNET_FIELD(struct tally, votes, ASYNET_INT));

/* What a subtree knows. Averages of averages and winners of winners would be wrong, so sums and tallies
 * travel, and only the root draws the conclusion. */
struct partial {
    int64_t count;                     /* of inputs */
    int64_t value;                     /* their sum, least or largest */
    ASYNET_LIST(struct tally) tallies; /* for a vote, by ascending input */
};

static const struct asynet_record partial_record =
    ASYNET_RECORD(struct partial, ASYNET_FIELD(struct partial, count, ASYNET_INT),
                  ASYNET_FIELD(struct partial, value, ASYNET_INT, .forgeable = true),
                  ASYNET_LIST_OF(struct partial, tallies, ASYNET_STRUCT, .record = &tally_record));

struct state {
    asynet_port parent;
    int unanswered; /* searches */
    int64_t depth;  /* none until the node is marked */
    struct partial partial;
    int64_t result; /* at the root, once it is done; for an average, the sum to be divided by the count */
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_PARENT(struct state),
                  ASYNET_FIELD(struct state, depth, ASYNET_MAYBE, .look = ASYNET_LOOK_CAPTION),
                  ASYNET_FIELD(struct state, unanswered, ASYNET_INT, .hidden = true),
                  ASYNET_FIELD(struct state, partial, ASYNET_STRUCT, .record = &partial_record),
                  ASYNET_FIELD(struct state, result, ASYNET_MAYBE, .hidden = true));

struct settings {
    enum { SUM, AVG, MIN, MAX, VOTE } op;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(struct settings, op, ASYNET_ENUM, .initial = "sum",
                 .labels = ASYNET_LABELS("sum", "avg", "min", "max", "vote"),
                 .help = "what to compute; a vote picks the commonest input, and of several the least"));

static inline bool has_all_replies(const struct state *state)
{
    return state->depth != ASYNET_NONE && state->unanswered <= 0;
}

extern const struct asynet_property sync_aggregate_properties[];

void sync_aggregate_measure(struct asynet_run *run);
void sync_aggregate_report(struct asynet_run *run);

#endif
