#include "engine/scenario/identities.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "engine/scenario/settings.h"

#define LARGEST_VALUE INT64_C(1000000000000000) /* so that JSON readers keep every digit */

static int64_t *per_node(struct setup *setup)
{
    return arena_allocate(&setup->arena, (size_t)setup->topology.node_count, sizeof(int64_t));
}

static bool parse_per_node(struct setup *setup, const char *text, int64_t low, int64_t *values,
                           struct failure *failure)
{
    char *rest = arena_format(&setup->arena, "%s", text);
    int32_t count = 0;

    for (char *item; (item = text_split(&rest, ",; "));)
        if (*item && count++ < setup->topology.node_count &&
            !parse_integer(item, low, LARGEST_VALUE, &values[count - 1], failure))
            return false;
    return count == setup->topology.node_count ||
           REFUSE(failure, "that is %s for %s", show_count(count, "value").text,
                  show_count(setup->topology.node_count, "node").text);
}

static bool check_distinct(const int64_t *values, size_t count, struct failure *failure)
{
    int64_t *sorted = duplicate(values, count, sizeof *sorted);
    bool distinct = true;

    qsort(sorted, count, sizeof *sorted, compare_int64);
    for (size_t i = 1; distinct && i < count; i++)
        distinct =
            sorted[i] != sorted[i - 1] || REFUSE(failure, "two nodes have the UID %" PRId64, sorted[i]);
    free(sorted);
    return distinct;
}

/* They rise by random gaps. Where they begin and how wide the gaps are is drawn too, so that a UID says
 * little of its rank. All fit an int32_t. */
static void spread_uids(int64_t *uids, int32_t count, struct random *random)
{
    const int64_t room = 1000000000, widest = room / count;
    int64_t gap = widest / 8 + random_below(random, widest - widest / 8), uid = random_below(random, room);

    for (int32_t node = 0; node < count; node++)
        uids[node] = uid += 1 + random_below(random, gap);
}

static void shuffle(int64_t *values, int32_t count, struct random *random)
{
    for (int32_t i = 0; i < count; i++) {
        int64_t place = random_below(random, i + 1), value = values[i];

        values[i] = values[place];
        values[place] = value;
    }
}

bool identities_set_uids(struct setup *setup, const char *text, struct failure *failure)
{
    enum { ASCENDING, DESCENDING, SHUFFLED, RANDOM };
    static const char *const orders[] = {"ascending", "descending", "shuffled", "random", NULL};
    struct random random = random_stream(setup->seed, STREAM_UIDS, 0);
    int32_t count = setup->topology.node_count;
    int order;

    setup->uids = per_node(setup);
    if (strpbrk(text, "0123456789"))
        return parse_per_node(setup, text, 0, setup->uids, failure) &&
               check_distinct(setup->uids, (size_t)count, failure);
    if (!parse_choice(text, orders, &order, failure))
        return false;
    for (int32_t node = 0; node < count; node++)
        setup->uids[node] = order == DESCENDING ? count - 1 - node : node;
    if (order == RANDOM)
        spread_uids(setup->uids, count, &random);
    if (order == RANDOM || order == SHUFFLED)
        shuffle(setup->uids, count, &random);
    return true;
}

bool identities_set_inputs(struct setup *setup, const char *text, struct failure *failure)
{
    if (!setup->algorithm->inputs_below)
        return REFUSE(failure, "%s takes no inputs", setup->algorithm->name);
    setup->inputs = per_node(setup);
    return parse_per_node(setup, text, -LARGEST_VALUE, setup->inputs, failure);
}
