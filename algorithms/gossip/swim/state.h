/* The messages, state and settings of SWIM. */
#ifndef ALGORITHMS_GOSSIP_SWIM_STATE_H
#define ALGORITHMS_GOSSIP_SWIM_STATE_H

#include <asynet/asynet.h>

enum { PING, ACK, PING_REQ };           /* messages */
enum { PERIOD, NO_ACK };                /* timers */
enum { SUSPECTED, REFUTED, CONFIRMED }; /* notes */

enum { UPDATES_PER_MESSAGE = 6 };

/* A piece of news about one member. Only the member itself raises its incarnation. */
struct update {
    enum standing { ALIVE, SUSPECT, DEAD } is;
    asynet_id member;
    int32_t incarnation;
};

static const struct asynet_record update_record = ASYNET_RECORD(
    struct update,
    ASYNET_FIELD(struct update, is, ASYNET_ENUM, .labels = ASYNET_LABELS("alive", "suspect", "dead")),
    ASYNET_FIELD(struct update, member, ASYNET_NODE), ASYNET_FIELD(struct update, incarnation, ASYNET_INT));

/* The body of all three messages: who probes whom, in which of its periods. */
struct probe {
    asynet_id origin, target;
    int32_t period;
    ASYNET_LIST(struct update) updates;
};

static const struct asynet_record probe_record = ASYNET_RECORD(
    struct probe, ASYNET_FIELD(struct probe, origin, ASYNET_NODE),
    ASYNET_FIELD(struct probe, target, ASYNET_NODE), ASYNET_FIELD(struct probe, period, ASYNET_INT),
    ASYNET_LIST_OF(struct probe, updates, ASYNET_STRUCT, .record = &update_record));

/* The body of every note. */
struct subject {
    asynet_id member;
};

static const struct asynet_record subject_record =
    ASYNET_RECORD(struct subject, ASYNET_FIELD(struct subject, member, ASYNET_NODE));

struct rumour {
    struct update update;
    int32_t told; /* on so many messages */
};

static const struct asynet_record rumour_record =
    ASYNET_RECORD(struct rumour, ASYNET_FIELD(struct rumour, update, ASYNET_STRUCT, .record = &update_record),
                  ASYNET_FIELD(struct rumour, told, ASYNET_INT));

struct suspicion {
    asynet_id member;
    int32_t until; /* a period */
};

static const struct asynet_record suspicion_record =
    ASYNET_RECORD(struct suspicion, ASYNET_FIELD(struct suspicion, member, ASYNET_NODE),
                  ASYNET_FIELD(struct suspicion, until, ASYNET_INT));

struct state {
    asynet_id suspects, removed; /* the latest of each, for pictures */
    bool *members;               /* not confirmed dead */
    ASYNET_LIST(struct suspicion) suspicions;
    int32_t *incarnations;
    ASYNET_LIST(struct rumour) rumours; /* the least told first */

    int32_t period;
    asynet_id target; /* whose ack is awaited */
    asynet_id *order; /* of the probes, shuffled up to `position` */
    int32_t position;
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state,
    ASYNET_FIELD(struct state, suspects, ASYNET_NODE, .look = ASYNET_LOOK_COLOUR | ASYNET_LOOK_CAPTION),
    ASYNET_FIELD(struct state, removed, ASYNET_NODE, .look = ASYNET_LOOK_CAPTION),
    ASYNET_PER_NODE(struct state, members, ASYNET_BOOL),
    ASYNET_LIST_OF(struct state, suspicions, ASYNET_STRUCT, .record = &suspicion_record),
    ASYNET_PER_NODE(struct state, incarnations, ASYNET_INT, .hidden = true),
    ASYNET_LIST_OF(struct state, rumours, ASYNET_STRUCT, .record = &rumour_record, .hidden = true),
    ASYNET_FIELD(struct state, period, ASYNET_INT, .hidden = true),
    ASYNET_FIELD(struct state, target, ASYNET_NODE, .hidden = true),
    ASYNET_PER_NODE(struct state, order, ASYNET_NODE, .hidden = true),
    ASYNET_FIELD(struct state, position, ASYNET_INT, .hidden = true));

struct settings {
    int32_t k;
    bool suspicion;
    int64_t timeout_us;
    int32_t periods, repeats;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(struct settings, k, ASYNET_INT, .initial = "3", .most = 100,
                 .help = "others that are asked to ping a silent member"),
    ASYNET_FIELD(struct settings, suspicion, ASYNET_BOOL, .initial = "yes",
                 .help = "give a silent member time to refute its death"),
    ASYNET_FIELD(struct settings, timeout_us, ASYNET_DURATION, .least = ASYNET_MS,
                 .most = 3600000 * ASYNET_MS,
                 .help = "the wait for a direct ack; a period is three of these; default 2d + 50ms"),
    ASYNET_FIELD(struct settings, periods, ASYNET_INT, .initial = "8", .least = 1, .most = 100000,
                 .help = "the run lasts at least so many, and until every crash is known"),
    ASYNET_FIELD(
        struct settings, repeats, ASYNET_INT, .least = 1, .most = 10000,
        .help =
            "messages on which a node passes an update on, and periods that a suspicion lasts; default 3⌈ln(n + 1)⌉"));

/* Time for a direct round trip, and for one through a third node. */
static inline int64_t swim_period_us(const struct settings *settings)
{
    return 3 * settings->timeout_us;
}

/* checks.c */
bool swim_settled(struct asynet_run *run);
void swim_observe(struct asynet_run *run);
extern const struct asynet_property swim_properties[];
void swim_measure(struct asynet_run *run);
void swim_report(struct asynet_run *run);

#endif
