/* What the three multicasts share: a workload, and the act of delivery.
 *
 * Their settings begin with a `struct workload`, and their states with a `struct member`. */
#ifndef ALGORITHMS_ORDER_SHARED_MULTICAST_H
#define ALGORITHMS_ORDER_SHARED_MULTICAST_H

#include "algorithms/order/shared/workload.h"

/* A message has no content but its name. */
struct multicast_id {
    asynet_id sender;
    int32_t number; /* among its sender's, from 1 */
};

static const struct asynet_record multicast_id_record =
    ASYNET_RECORD(struct multicast_id, ASYNET_FIELD(struct multicast_id, sender, ASYNET_NODE),
                  ASYNET_FIELD(struct multicast_id, number, ASYNET_INT));

typedef ASYNET_LIST(struct multicast_id) multicast_list;

struct workload {
    bool *senders;
    int32_t multicasts;
    int64_t pause_us;
};

/* clang-format off */
#define WORKLOAD_FIELDS \
    ASYNET_PER_NODE(struct workload, senders, ASYNET_BOOL, .initial = "all", .help = "the nodes that multicast"), \
    ASYNET_FIELD(struct workload, multicasts, ASYNET_INT, .initial = "1", .least = 1, .most = 10000, \
                 .help = "by each sender, the first at the start"), \
    ASYNET_FIELD(struct workload, pause_us, ASYNET_DURATION, .initial = "20ms", .most = ORDER_LONGEST_PAUSE, \
                 .help = "between them")
/* clang-format on */

struct member {
    multicast_list delivered; /* in the order of delivery */
    int32_t sent;
    int32_t turns; /* of the workload */
};

/* clang-format off */
#define MEMBER_FIELDS \
    ASYNET_LIST_OF(struct member, delivered, ASYNET_STRUCT, .record = &multicast_id_record, \
                   .look = ASYNET_LOOK_PROGRESS), \
    ASYNET_FIELD(struct member, sent, ASYNET_INT), \
    ASYNET_FIELD(struct member, turns, ASYNET_INT, .hidden = true)
/* clang-format on */

enum { NEXT_MULTICAST };                          /* the timer */
enum { MULTICAST_NOTE, DELIVER_NOTE, HOLD_NOTE }; /* the body of each is an id */

extern const struct asynet_note_type multicast_notes[];

/* A sender has a turn to multicast at the start, and another each time that the timer fires. */
bool multicast_is_sender(const struct asynet_node *node);
void multicast_plan_next_turn(struct asynet_node *node);

struct multicast_id multicast_begin(struct asynet_node *node); /* names this node's next message */
void multicast_deliver(struct asynet_node *node, struct multicast_id id);

/* A list that only these touch is a set. Adding returns whether the id is new. */
bool multicast_set_add(multicast_list *set, struct multicast_id id);
bool multicast_set_has(const multicast_list *set, struct multicast_id id);
bool multicast_is_same(struct multicast_id one, struct multicast_id other);

#endif
