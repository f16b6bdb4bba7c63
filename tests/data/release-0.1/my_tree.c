/* A spanning tree: the sender of the first search to arrive is the parent.
 *
 *     asynet run ./my_tree.c -t grid:3x3 --html run.html
 *     asynet explore ./my_tree.c -t complete:4
 */
#include <asynet/asynet.h>

enum { SEARCH };

/* All that a node remembers lives here, and each member is declared in the record. */
struct state {
    asynet_port parent;
    int depth;
};

struct search {
    int depth;
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_FIELD(struct state, parent, ASYNET_PORT),
                  ASYNET_FIELD(struct state, depth, ASYNET_INT));

static const struct asynet_record search_record =
    ASYNET_RECORD(struct search, ASYNET_FIELD(struct search, depth, ASYNET_INT));

static void start(struct asynet_node *node)
{
    if (asynet_is_root(node))
        asynet_send_all(node, SEARCH, &(struct search){.depth = 0});
}

static void on_search(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct search *search = body;
    struct state *state = asynet_state(node);

    if (asynet_is_root(node) || state->parent != ASYNET_NO_PORT)
        return;
    state->parent = from;
    state->depth = search->depth + 1;
    asynet_send_all_but(node, from, SEARCH, &(struct search){.depth = state->depth});
}

const struct asynet_algorithm asynet_algorithm = {
    .name = "my_tree",
    .state = &state_record,
    .messages = (const struct asynet_message_type[]){[SEARCH] = {"search", on_search, &search_record}, {0}},
    .start = start,
    /* The problem brings its properties, report and pictures. <asynet/problems.h> lists the others. */
    .problem = &asynet_spanning_tree_problem,
};
