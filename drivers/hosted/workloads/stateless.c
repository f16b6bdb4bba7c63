/* Workloads in which each answer can be judged as it comes. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/units.h"
#include "drivers/hosted/workloads/workloads.h"

static json_t *ask_echo(struct evidence *evidence, const struct request *request)
{
    return json_pack("{ss so}", "type", "echo", "echo",
                     json_sprintf("Please echo %" PRId64, request->number));
}

static void learn_echo(struct evidence *evidence, const struct request *request, enum history_type outcome,
                       const json_t *reply)
{
    if (outcome == HISTORY_OK &&
        !json_equal(json_object_get(reply, "echo"), json_object_get(request->body, "echo")))
        evidence_blame_value(evidence, request, json_object_get(reply, "echo"),
                             "which is not what it was sent");
}

static json_t *ask_id(struct evidence *evidence, const struct request *request)
{
    return json_pack("{ss}", "type", "generate");
}

static void learn_id(struct evidence *evidence, const struct request *request, enum history_type outcome,
                     const json_t *reply)
{
    if (outcome != HISTORY_OK)
        return;
    if (!evidence->ids)
        evidence->ids = json_object();

    const json_t *id = json_object_get(reply, "id");
    char *key = evidence_spell(id);

    if (!id) {
        evidence_blame_value(evidence, request, id, "where an id belongs");
    } else if (json_object_get(evidence->ids, key)) {
        char *why = format_text("which n%d had given out already", (int)integer_at(evidence->ids, key));

        evidence_blame_value(evidence, request, id, why);
        free(why);
    } else {
        json_object_set_new(evidence->ids, key, json_integer(request->node));
    }
    free(key);
}

const struct workload echo_workload = {"echo", "echo", "every reply repeats its request", .ask = ask_echo,
                                       .learn = learn_echo};
const struct workload unique_ids_workload = {"unique-ids", "unique-ids", "no id is given out twice",
                                             .ask = ask_id, .learn = learn_id};
