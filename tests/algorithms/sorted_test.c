#include "algorithms/common/sorted.h"
#include "tests/support.h"

enum { VALUES = 60, DRAWS = 100 };

struct state {
    ASYNET_LIST(int64_t) set;
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_LIST_OF(struct state, set, ASYNET_INT));

/* Far enough apart that a difference would overflow, and on both sides of zero. */
static int64_t nth_value(int64_t n)
{
    return (n - VALUES / 2) * (INT64_MAX / (VALUES / 2));
}

static void assert_holds_just(const struct state *state, const bool *added)
{
    int count = 0;

    for (int n = 0; n < VALUES; n++) {
        const int64_t *found = sorted_find(&state->set, &(int64_t){nth_value(n)}, sorted_by_value);

        cr_assert_eq(found, added[n] ? &state->set.at[count++] : NULL);
        cr_assert(!found || *found == nth_value(n));
    }
    cr_assert_eq(state->set.count, count);
}

static void add_at_random(struct asynet_node *node)
{
    struct state *state = asynet_state(node);
    bool added[VALUES] = {false};

    assert_holds_just(state, added);
    for (int i = 0; i < DRAWS; i++) {
        int64_t n = asynet_random(node, VALUES);

        cr_assert_eq(sorted_add(&state->set, &(int64_t){nth_value(n)}, sorted_by_value), !added[n]);
        added[n] = true;
        assert_holds_just(state, added);
    }
}

Test(sorted, agrees_with_a_table_of_what_was_added)
{
    const struct asynet_algorithm adder = {.name = "adder", .state = &state_record, .start = add_at_random};

    cr_assert_gt(json_array_size(at(simulated(&adder, "-t line:3 --seed 1"), "nodes.0.set")), 0);
}
