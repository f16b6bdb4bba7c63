#include "algorithms/rounds/shared/bfs.h"

int bfs_out_degree(const struct asynet_node *node)
{
    int count = 0;

    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (asynet_can_send(node, port))
            count++;
    return count;
}

/* The searches go down the tree, the deepest nodes search and are answered, and the replies come back up. */
int64_t bfs_rounds_with_replies(int64_t height)
{
    return height ? height + 2 + height : 0;
}

void bfs_expect_search_costs(struct asynet_run *run)
{
    int rounds = asynet_edges(run) ? asynet_eccentricity(run) + 1 : 0;

    asynet_expect_messages(run, asynet_edges(run), asynet_edges(run), "E");
    asynet_expect_rounds(run, rounds, rounds, rounds ? "e + 1" : "e");
}
