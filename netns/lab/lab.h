/* A routed fabric that stays up, and that other processes can join.
 *
 * Its keeper holds the namespaces, and a board in memory with the topology and each link's model. Others open
 * both through the keeper's entries in /proc, to which an environment variable leads, so a lab needs no file.
 */
#ifndef NETNS_LAB_LAB_H
#define NETNS_LAB_LAB_H

#include <stdatomic.h>

#include "netns/fabric.h"

#define LAB_VARIABLE "ASYNET_LAB"

enum { LAB_NODE_LIMIT = 1024 }; /* as each has a route to every other */

struct lab_board {
    char version[32];
    enum fabric_kind kind;
    enum routing routing;
    uint64_t seed;
    _Atomic uint64_t changes; /* of links, so far */
    int32_t node_count, link_count, arc_count;
    bool directed;
    enum layout layout;
    int32_t columns;
    atomic_size_t relayed; /* frames that wait in the relay */
    char folders[32];      /* where each node has a folder of its own, or "" */
    struct lab_node {
        int namespace; /* the keeper's descriptor */
        char name[TOPOLOGY_NAME_LIMIT + 1], host[64];
    } nodes[LAB_NODE_LIMIT];
    struct link links[2 * FABRIC_LINK_LIMIT];
    struct link_model models[2 * FABRIC_LINK_LIMIT]; /* per arc */
    bool is_cut[2 * FABRIC_LINK_LIMIT];              /* by a fault, which leaves the arc's model as it is */
};

/* It starts as zeros. Call lab_free() even after a failure. */
struct lab {
    struct topology topology;
    struct fabric fabric;
    struct lab_board *board;
    int board_file; /* the keeper's */
};

/* Takes over the topology, and gives the nodes their host names. The fabric has its kind, routing and seed.
 */
bool lab_describe(struct lab *lab, struct topology *topology, const struct link_table *links,
                  struct failure *failure);
/* For the keeper, in a mount namespace of its own. Makes the namespaces, and sets the variable. */
bool lab_build(struct lab *lab, const struct link_table *links, struct failure *failure);
/* The lab that this process is in. */
bool lab_join(struct lab *lab, struct failure *failure);
void lab_free(struct lab *lab);

/* `all`, or some names or host names with commas between. Returns a flag for each node, for the caller to
 * free; or NULL. */
bool *lab_parse_nodes(const struct lab *lab, const char *text, struct failure *failure);
/* By its name or its host name. */
bool lab_parse_node(const struct lab *lab, const char *text, int32_t *node, struct failure *failure);

/* What an arc does now: its model, with total loss if it is cut. */
struct link_model lab_link(const struct lab *lab, int32_t arc);
/* As it is now. Both start as zeros. */
void lab_copy_network(const struct lab *lab, struct topology *topology, struct link_table *links);
/* Whether this lab can give a link that model. */
bool lab_check(const struct lab *lab, const struct link_model *model, struct failure *failure);
bool lab_shape(struct lab *lab, int32_t arc, const struct link_model *model, struct failure *failure);

bool lab_cut(struct lab *lab, int32_t arc, bool is_cut, struct failure *failure);

#endif
