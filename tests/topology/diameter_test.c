#include "topology/diameter.h"

#include "base/numbers.h"
#include "tests/support.h"
#include "topology/generators/generate.h"

static int32_t by_every_search(const struct topology *topology)
{
    int32_t diameter = 0;

    for (int32_t source = 0; source < topology->node_count; source++) {
        int32_t *hops = graph_hops(topology, source, FORWARD);

        for (int32_t node = 0; node < topology->node_count; node++)
            diameter = (int32_t)most(diameter, hops[node]);
        free(hops);
    }
    return diameter;
}

static void assert_found(struct topology *topology, const char *name)
{
    topology_finish(topology);

    int32_t diameter = by_every_search(topology);
    struct diameter found = diameter_find(topology, 0, FORWARD, NEVER),
                    hasty = diameter_find(topology, 0, FORWARD, 0);

    cr_assert(found.least == diameter && found.most == diameter, "%s: %d to %d, not %d", name, found.least,
              found.most, diameter);
    cr_assert(hasty.least <= diameter && diameter <= hasty.most, "%s", name);
    topology_free(topology);
}

Test(diameter, is_that_of_a_search_from_every_node)
{
    static const char *const specs[] = {"regular:600,3", "regular:500,4", "random:500,0.01",
                                        "scale-free:500,2", "small-world:500,4,0.1"};

    for (size_t i = 0; i < COUNT_OF(specs); i++)
        for (uint64_t seed = 0; seed < 6; seed++) {
            struct topology topology = {0};

            cr_assert(generate_topology(&topology, specs[i], seed, &(struct failure){0}));
            assert_found(&topology, text("%s --seed %d", specs[i], (int)seed));
        }
}

Test(diameter, follows_the_direction_of_links)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct topology topology = {.node_count = 400, .directed = true};

        for (int32_t node = 0; node < 400; node++) {
            PUSH(topology.links, (struct link){node, (node + 1) % 400});
            PUSH(topology.links, (struct link){node, (int32_t)(mix(seed, (uint64_t)node) % 400)});
        }
        assert_found(&topology, text("seed %d", (int)seed));
    }
}

Test(diameter, past_the_budget_is_told_as_bounds)
{
    const char *command = "asynet topology regular:2000,4";
    int64_t diameter = integer(expect(0, "%s --json", command).json, "diameter");
    json_t *hasty = expect(0, "%s --timeout 1us --json", command).json;

    cr_assert(json_is_null(at(hasty, "diameter")));
    cr_assert_leq(integer(hasty, "diameter_bounds.least"), diameter);
    cr_assert_gt(integer(hasty, "diameter_bounds.most"), diameter);
    assert_contains(expect(0, "%s --timeout 1us", command).out, "only bounds were found in time");
}
