/* Sets that only grow, and that every node must come to hold. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/units.h"
#include "drivers/hosted/workloads/workloads.h"

static json_t *ask_set(struct evidence *evidence, const struct request *request, const char *type,
                       const char *member)
{
    if (evidence_wants_read(evidence, request))
        return json_pack("{ss}", "type", "read");
    PUSH(evidence->elements,
         (struct element){HISTORY_UNKNOWN, request->node, request->sent_us, request->sent_us, -1});
    return json_pack("{ss sI}", "type", type, member, (json_int_t)evidence->elements.count - 1);
}

static void learn_members(struct evidence *evidence, const struct request *request, const json_t *members)
{
    const struct element *first_lost = NULL;
    int64_t lost = 0;
    size_t i;
    json_t *member;

    if (!json_is_array(members))
        evidence_blame_value(evidence, request, members, "where a list belongs");
    json_array_foreach (members, i, member) {
        int64_t value;

        if (!read_whole_number(member, &value) || value < 0 || value >= (int64_t)evidence->elements.count ||
            evidence->elements.at[value].outcome == HISTORY_FAIL)
            evidence_blame_value(evidence, request, member, "which was never added");
        else
            evidence->elements.at[value].seen_by = request->number;
    }
    for (i = 0; i < evidence->elements.count; i++) {
        struct element *element = &evidence->elements.at[i];

        if (element->seen_by == request->number)
            continue;
        element->absent_us = most(element->absent_us, request->sent_us);
        if (element->outcome == HISTORY_OK && !lost++)
            first_lost = element;
    }
    if (request->final)
        evidence_judge_final(
            evidence, request,
            !first_lost ? NULL
                        : format_text("n%d lacks %s in the end, such as %d, which n%d acknowledged at %s",
                                      request->node, show_count(lost, "value").text,
                                      (int)(first_lost - evidence->elements.at), first_lost->node,
                                      show_duration(first_lost->sent_us).text));
}

static void learn_set(struct evidence *evidence, const struct request *request, enum history_type outcome,
                      const json_t *members, const char *member)
{
    if (!text_is(request->body, "type", "read"))
        evidence->elements.at[integer_at(request->body, member)].outcome = outcome;
    else if (outcome == HISTORY_OK)
        learn_members(evidence, request, members);
}

static json_t *ask_broadcast(struct evidence *evidence, const struct request *request)
{
    return ask_set(evidence, request, "broadcast", "message");
}

static void learn_broadcast(struct evidence *evidence, const struct request *request,
                            enum history_type outcome, const json_t *reply)
{
    learn_set(evidence, request, outcome, json_object_get(reply, "messages"), "message");
}

static json_t *ask_g_set(struct evidence *evidence, const struct request *request)
{
    return ask_set(evidence, request, "add", "element");
}

static void learn_g_set(struct evidence *evidence, const struct request *request, enum history_type outcome,
                        const json_t *reply)
{
    learn_set(evidence, request, outcome, json_object_get(reply, "value"), "element");
}

static void check_some_acknowledged(struct asynet_run *run, const struct evidence *evidence)
{
    for (size_t i = 0; i < evidence->elements.count; i++)
        if (evidence->elements.at[i].outcome == HISTORY_OK)
            return;
    asynet_undecided(run, "no value was acknowledged, so none could be lost");
}

#define NOTHING_LOST "every acknowledged value reaches every node, and none comes from nowhere"

const struct workload broadcast_workload = {"broadcast",
                                            "broadcast",
                                            NOTHING_LOST,
                                            .gives_topology = true,
                                            .converges = true,
                                            .ask = ask_broadcast,
                                            .learn = learn_broadcast,
                                            .check = check_some_acknowledged};
const struct workload g_set_workload = {"g-set",
                                        "g-set",
                                        NOTHING_LOST,
                                        .converges = true,
                                        .ask = ask_g_set,
                                        .learn = learn_g_set,
                                        .check = check_some_acknowledged};
