#include "topology/generators/random_graphs.h"

#include <math.h>
#include <stdlib.h>

#include "topology/graph.h"

/* The links of a topology under construction, as a hash table with linear probing. */
struct link_set {
    uint64_t *slots, mask;
};

static uint64_t link_key(struct link link)
{
    return (uint64_t)least(link.a, link.b) << 32 | (uint64_t)most(link.a, link.b);
}

static uint64_t *find_slot(const struct link_set *set, uint64_t key)
{
    uint64_t at = mix(key, 0) & set->mask;

    while (set->slots[at] && set->slots[at] != key)
        at = (at + 1) & set->mask;
    return &set->slots[at];
}

static bool is_new(const struct link_set *set, struct link link)
{
    return link.a != link.b && !*find_slot(set, link_key(link));
}

static struct link_set collect_links(const struct topology *topology)
{
    struct link_set set = {.mask = 15};

    while (set.mask < 2 * topology->links.count)
        set.mask = 2 * set.mask + 1;
    set.slots = allocate(set.mask + 1, sizeof *set.slots);
    for (size_t i = 0; i < topology->links.count; i++)
        *find_slot(&set, link_key(topology->links.at[i])) = link_key(topology->links.at[i]);
    return set;
}

static void replace_link(struct link_set *set, struct link *link, struct link by)
{
    uint64_t *slot = find_slot(set, link_key(*link));

    /* What follows the freed slot may have probed past it, so it is put in again. */
    *slot = 0;
    for (uint64_t at = (uint64_t)(slot - set->slots) + 1; set->slots[at & set->mask]; at++) {
        uint64_t key = set->slots[at & set->mask];

        set->slots[at & set->mask] = 0;
        *find_slot(set, key) = key;
    }
    *link = by;
    *find_slot(set, link_key(by)) = link_key(by);
}

static void join_components(struct topology *topology, struct random *random)
{
    struct topology copy = {.node_count = topology->node_count};

    for (size_t i = 0; i < topology->links.count; i++)
        PUSH(copy.links, topology->links.at[i]);
    topology_finish(&copy);

    int32_t *labels = graph_components(&copy, NULL, NULL);

    for (int32_t node = 1; node < topology->node_count; node++)
        if (labels[node] == node)
            PUSH(topology->links, (struct link){(int32_t)random_below(random, node), node});
    free(labels);
    topology_free(&copy);
}

void make_random(struct topology *topology, const struct recipe *recipe)
{
    /* Batagelj and Brandes: jump over the pairs that get no link, so that the time follows the links. */
    for (int64_t a = -1, b = 1; recipe->p > 0 && b < recipe->n;) {
        double skipped = recipe->p < 1 ? log1p(-random_fraction(recipe->random)) / log1p(-recipe->p) : 0;

        for (a += 1 + (int64_t)fmin(skipped, 1e18); a >= b && b < recipe->n; b++)
            a -= b;
        if (b < recipe->n)
            PUSH(topology->links, (struct link){(int32_t)a, (int32_t)b});
    }
    join_components(topology, recipe->random);
}

static void link_round_a_ring(struct topology *topology, int64_t n, int64_t reach)
{
    for (int64_t step = 1; step <= reach; step++)
        for (int64_t node = 0; node < (2 * step == n ? step : n); node++)
            PUSH(topology->links, (struct link){(int32_t)node, (int32_t)((node + step) % n)});
}

/* A ring keeps the graph connected. The other links swap ends at random, which keeps every degree, and then
 * the nodes are renamed. */
void make_regular(struct topology *topology, const struct recipe *recipe)
{
    int64_t n = recipe->n;

    link_round_a_ring(topology, n, recipe->k / 2);
    for (int64_t node = 0; recipe->k % 2 && node < n / 2; node++)
        PUSH(topology->links, (struct link){(int32_t)node, (int32_t)(node + n / 2)});

    struct link_set set = collect_links(topology);
    int64_t chords = (int64_t)topology->links.count - n;

    for (int64_t swap = 0; swap < 4 * chords; swap++) {
        struct link *one = &topology->links.at[n + random_below(recipe->random, chords)];
        struct link *other = &topology->links.at[n + random_below(recipe->random, chords)];
        struct link first = {one->a, swap % 2 ? other->a : other->b},
                    second = {one->b, swap % 2 ? other->b : other->a};

        if (is_new(&set, first) && is_new(&set, second)) {
            replace_link(&set, one, first);
            replace_link(&set, other, second);
        }
    }
    free(set.slots);

    int32_t *renamed = allocate((size_t)n, sizeof *renamed);

    for (int32_t node = 0; node < n; node++) {
        int64_t other = random_below(recipe->random, node + 1);

        renamed[node] = renamed[other];
        renamed[other] = node;
    }
    for (size_t i = 0; i < topology->links.count; i++)
        topology->links.at[i] =
            (struct link){renamed[topology->links.at[i].a], renamed[topology->links.at[i].b]};
    free(renamed);
}

void make_scale_free(struct topology *topology, const struct recipe *recipe)
{
    int32_t *chosen_by = allocate((size_t)recipe->n, sizeof *chosen_by);

    for (int32_t node = 0; node < recipe->k; node++)
        PUSH(topology->links, (struct link){node, (int32_t)recipe->k});
    for (int32_t node = (int32_t)recipe->k + 1; node < recipe->n; node++)
        for (size_t older = topology->links.count; topology->links.count < older + (size_t)recipe->k;) {
            int64_t end = random_below(recipe->random, 2 * (int64_t)older);
            int32_t other = end % 2 ? topology->links.at[end / 2].a : topology->links.at[end / 2].b;

            if (chosen_by[other] != node)
                PUSH(topology->links, (struct link){other, node});
            chosen_by[other] = node;
        }
    free(chosen_by);
}

void make_small_world(struct topology *topology, const struct recipe *recipe)
{
    link_round_a_ring(topology, recipe->n, recipe->k / 2);

    struct link_set set = collect_links(topology);

    for (size_t i = 0; i < topology->links.count; i++) {
        struct link rewired = {topology->links.at[i].a, (int32_t)random_below(recipe->random, recipe->n)};

        if (random_chance(recipe->random, recipe->p) && is_new(&set, rewired))
            replace_link(&set, &topology->links.at[i], rewired);
    }
    free(set.slots);
    join_components(topology, recipe->random);
    topology->layout = LAYOUT_CIRCLE;
}
