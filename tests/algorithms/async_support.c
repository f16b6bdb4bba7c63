#include "tests/algorithms/async_support.h"

#include "base/numbers.h"

/* Floyd and Warshall. */
struct shape shape_of(const json_t *result)
{
    struct shape shape = {(int)integer(result, "topology.nodes"), (int)integer(result, "topology.links")};
    json_t *link;
    size_t i;

    shape.flood = 2 * shape.m - (shape.n - 1);
    for (int a = 0; a < shape.n; a++)
        for (int b = 0; b < shape.n; b++)
            shape.hops[a][b] = a == b ? 0 : shape.n;
    json_array_foreach (at(result, "links"), i, link) {
        long a = strtol(text_at(link, "a"), NULL, 10), b = strtol(text_at(link, "b"), NULL, 10);

        shape.hops[a][b] = shape.hops[b][a] = 1;
    }
    for (int via = 0; via < shape.n; via++)
        for (int a = 0; a < shape.n; a++)
            for (int b = 0; b < shape.n; b++)
                shape.hops[a][b] = (int)least(shape.hops[a][b], shape.hops[a][via] + shape.hops[via][b]);
    for (int a = 0; a < shape.n; a++)
        for (int b = 0; b < shape.n; b++)
            shape.diameter = (int)most(shape.diameter, shape.hops[a][b]);
    return shape;
}

const char *sweep_network(int seed)
{
    return text("%s --uids shuffled %s", some_graph(seed, SWEEP_NODES),
                seed % 10 == 9 ? "--delay 5ms..200ms --jitter 4ms --loss 15% --duplicate 10% --reorder 20%"
                               : "--delay 1ms..200ms");
}

void assert_survives_faults(const struct asynet_algorithm *algorithm, const char *options)
{
    static const char *const faults[] = {
        "--at '30ms crash 4'",
        "--at '0ms crash 0 after 1 send'",
        "--at '60ms restart 1' --at '150ms restart 4'",
        "--at '70ms restart 0'",
        "--at '0ms partition 0,1,2'",
        "--channel raw --loss 20% --duplicate 30% --reorder 30%",
        "--channel raw --duplicate 100%",
        "--byzantine 4:always=-7",
        "--byzantine 0:silent",
    };

    for (size_t i = 0; i < COUNT_OF(faults); i++)
        for (int seed = 1; seed <= 3; seed++) {
            json_t *result = simulated(algorithm, "-t grid:3x3 --seed %d %s %s", seed, faults[i], options);

            assert_contains(text_at(result, "report"), "Assumption broken");
        }
    for (int until_ms = 1; until_ms < 600; until_ms += 60)
        assert_integer(simulated(algorithm, "-t grid:3x3 --until %dms %s", until_ms, options), "ok", true);
}

void ignore_message(struct asynet_node *node, asynet_port from, const void *body)
{
}

void receive_as(const struct asynet_algorithm *algorithm, const char *message, struct asynet_node *node,
                asynet_port from, const void *body)
{
    algorithm->messages[message_type(algorithm, message)].receive(node, from, body);
}
