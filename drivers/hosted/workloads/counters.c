/* Counters that every node must come to agree on. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "drivers/hosted/workloads/workloads.h"

enum { LARGEST_DELTA = 4, MOST_DOUBTS_TRIED = 200 };

static json_t *ask_counter(struct evidence *evidence, const struct request *request, int64_t least_delta)
{
    if (evidence_wants_read(evidence, request))
        return json_pack("{ss}", "type", "read");

    int64_t delta = least_delta + random_below(&evidence->random, LARGEST_DELTA - least_delta + 1);

    *(delta < 0 ? &evidence->counter.lowest : &evidence->counter.highest) += delta;
    return json_pack("{ss sI}", "type", "add", "delta", (json_int_t)delta);
}

static json_t *ask_g_counter(struct evidence *evidence, const struct request *request)
{
    return ask_counter(evidence, request, 0);
}

static json_t *ask_pn_counter(struct evidence *evidence, const struct request *request)
{
    return ask_counter(evidence, request, -LARGEST_DELTA);
}

/* Whether the acknowledged adds, with some of those in doubt, make this value. Start from the least that they
 * can make: then each add in doubt, by happening or by not happening, may raise the sum by its size. */
static bool is_possible_sum(const struct counter *counter, int64_t value)
{
    bool can_rise_by[MOST_DOUBTS_TRIED * LARGEST_DELTA + 1] = {true};
    int64_t least_sum = counter->acknowledged, span = 0;
    bool few = counter->in_doubt.count <= MOST_DOUBTS_TRIED;

    for (size_t i = 0; i < counter->in_doubt.count; i++) {
        int64_t size = llabs(counter->in_doubt.at[i]);

        least_sum += least(counter->in_doubt.at[i], 0);
        span += size;
        for (int64_t rise = span; few && rise >= size; rise--)
            can_rise_by[rise] |= can_rise_by[rise - size];
    }
    return value >= least_sum && value <= least_sum + span && (!few || can_rise_by[value - least_sum]);
}

static void learn_add(struct counter *counter, int64_t delta, enum history_type outcome)
{
    if (outcome == HISTORY_OK)
        counter->acknowledged += delta;
    else if (outcome == HISTORY_FAIL)
        *(delta < 0 ? &counter->lowest : &counter->highest) -= delta;
    else
        PUSH(counter->in_doubt, delta);
}

static void learn_read(struct evidence *evidence, const struct request *request, const json_t *json)
{
    const struct counter *counter = &evidence->counter;
    int64_t value;

    if (!read_whole_number(json, &value))
        evidence_blame_value(evidence, request, json, "where a whole number belongs");
    else if (value > counter->highest)
        evidence_blame_value(evidence, request, json, "more than was ever added");
    else if (value < counter->lowest)
        evidence_blame_value(evidence, request, json, "less than any of the adds can make");
    else if (request->final && is_possible_sum(counter, value))
        evidence_judge_final(evidence, request, NULL);
    else if (request->final)
        evidence_judge_final(
            evidence, request,
            format_text("n%d counts %" PRId64 " in the end, but the acknowledged adds make %" PRId64 "%s",
                        request->node, value, counter->acknowledged,
                        counter->in_doubt.count ? ", and those in doubt do not explain the difference" : ""));
}

static void learn_counter(struct evidence *evidence, const struct request *request, enum history_type outcome,
                          const json_t *reply)
{
    if (text_is(request->body, "type", "add"))
        learn_add(&evidence->counter, integer_at(request->body, "delta"), outcome);
    else if (outcome == HISTORY_OK)
        learn_read(evidence, request, json_object_get(reply, "value"));
}

const struct workload g_counter_workload = {
    "g-counter",
    "g-counter",
    "in the end every node counts every acknowledged add, and never more than was added",
    .converges = true,
    .ask = ask_g_counter,
    .learn = learn_counter};
const struct workload pn_counter_workload = {
    "pn-counter",
    "pn-counter",
    "in the end every node counts every acknowledged add, up or down",
    .converges = true,
    .ask = ask_pn_counter,
    .learn = learn_counter};
