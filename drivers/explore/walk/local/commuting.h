/* A delivery is free if it makes no difference when its node takes it. Before or after anything else that the
 * node can take meanwhile, the node comes to the same state, with the same messages on each link and the same
 * notes. Then any run can be reordered to begin with that delivery, and no other choice need be followed. The
 * commonest case is a message that its node ignores, and would ignore at any later time.
 *
 * What a node can take is known from its graph, once the walk has followed the delivery to the end. Before
 * that, the answer is only a guess. */
#ifndef DRIVERS_EXPLORE_WALK_LOCAL_COMMUTING_H
#define DRIVERS_EXPLORE_WALK_LOCAL_COMMUTING_H

#include "drivers/explore/walk/local/graph.h"

/* The deliveries that the checks allow to be free. */
enum leeway { LEEWAY_NONE, LEEWAY_IGNORED, LEEWAY_ANY };

/* Every function takes NULL for one without leeway. */
struct commuting *commuting_create(const struct setup *setup, enum leeway leeway, size_t most_log_bytes);
void commuting_free(struct commuting *commuting);

/* For all walkers, from now on. */
void commuting_restrict(struct commuting *commuting, enum leeway leeway);

/* The graph must see each step of the walk: before it is taken, after it, and when it is taken back. */
struct local_move {
    asynet_id node;
    struct local_state *from, *to;
};

struct local_move commuting_depart(struct commuting *commuting, const struct chooser *chooser,
                                   const struct choice *choice);
void commuting_arrive(struct commuting *commuting, struct local_move move, const struct world *world);
void commuting_go_back(struct commuting *commuting, struct local_move move);

/* The edge of a choice that is possible now, if it seems to be a free delivery; else NULL. */
struct local_edge *commuting_guess(struct commuting *commuting, const struct chooser *chooser,
                                   const struct choice *choice);
/* Once the state to which it leads is finished. */
bool commuting_confirm(struct commuting *commuting, struct local_edge *delivery);

#endif
