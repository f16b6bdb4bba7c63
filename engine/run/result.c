#include "engine/run/result.h"

#include <stdlib.h>
#include <string.h>

#include "engine/checks/judge.h"
#include "engine/checks/witnesses.h"
#include "engine/values/value_json.h"

enum { TOLERATED_ERROR_US = 5000 };

static bool directions_differ(const struct setup *setup, int32_t arc)
{
    return !link_table_is_symmetric(&setup->links, &setup->topology, arc);
}

/* The median delay seen on each arc, or ASYNET_NONE. Where both directions are alike, they share their
 * samples. */
static int64_t *median_delays(const struct world *world)
{
    const struct topology *topology = &world->setup->topology;
    size_t arcs = (size_t)topology_arc_count(topology), count = world->samples.count;
    int64_t *medians = allocate(arcs, sizeof *medians), *keys = allocate(count, sizeof *keys);

    for (size_t arc = 0; arc < arcs; arc++)
        medians[arc] = ASYNET_NONE;
    for (size_t i = 0; i < count; i++) {
        int32_t arc = world->samples.at[i].arc;

        keys[i] = (directions_differ(world->setup, arc) ? arc : least(arc, topology->reverse[arc])) << 32 |
                  most(0, world->samples.at[i].delay_us);
    }
    qsort(keys, count, sizeof *keys, compare_int64);
    for (size_t first = 0, end = 0; first < count; first = end) {
        int32_t arc = (int32_t)(keys[first] >> 32);

        while (end < count && keys[end] >> 32 == arc)
            end++;
        medians[arc] = keys[(first + end - 1) / 2] & INT32_MAX;
        if (!directions_differ(world->setup, arc))
            medians[topology->reverse[arc]] = medians[arc];
    }
    free(keys);
    return medians;
}

int64_t result_delay_error(const struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;
    int64_t worst_us = -1;

    if (setup->net == NET_SIM)
        return worst_us;

    int64_t *medians = median_delays(&run->world);

    for (size_t i = 0; i < setup->faults.count; i++) {
        const struct fault *fault = &setup->faults.at[i];
        struct arc_range arcs = fault_arcs(fault, &setup->topology);

        if (fault->kind->intercepts && !fault->kind->drops)
            arcs = (struct arc_range){fault->change.arc, fault->change.arc + 1};
        else if (!fault->kind->changes_model && !fault->kind->pauses)
            continue;
        for (int32_t arc = arcs.first; arc < arcs.end; arc++)
            medians[arc] = medians[setup->topology.reverse[arc]] = ASYNET_NONE;
    }
    for (int32_t arc = 0; arc < setup->links.arc_count; arc++) {
        struct link_model model = link_table_get(&setup->links, arc);

        if (medians[arc] != ASYNET_NONE && link_model_timing(&model) == TIMING_STEADY)
            worst_us = most(worst_us, llabs(medians[arc] - model.delay_us));
    }
    free(medians);
    return worst_us;
}

bool result_was_disturbed(const struct asynet_run *run)
{
    return result_delay_error(run) > TOLERATED_ERROR_US;
}

json_t *result_describe_link(const struct setup *setup, struct link link)
{
    const struct topology *topology = &setup->topology;
    int32_t arc = topology_find_arc(topology, link.a, link.b);
    struct link_model out = link_table_get(&setup->links, arc),
                      back = link_table_get(&setup->links, topology->reverse[arc]);
    json_t *json = json_pack("{so so so}", "a", node_to_json(topology, link.a), "b",
                             node_to_json(topology, link.b), "delay_ms", milliseconds_to_json(out.delay_us));

    if (setup->weighted)
        json_object_set_new(json, "weight", weight_to_json(topology_weight(topology, arc)));
    link_model_describe(&out, "", json);
    if (directions_differ(setup, arc)) {
        json_object_set_new(json, "back_delay_ms", milliseconds_to_json(back.delay_us));
        link_model_describe(&back, "back_", json);
    }
    return json;
}

json_t *result_describe_node(const struct asynet_run *run, asynet_id id)
{
    const struct setup *setup = run->world.setup;
    json_t *json = json_pack("{sI}", "uid", (json_int_t)setup_uid(setup, id));
    const struct asynet_cut *cut = asynet_cut_of(run, id);

    if (setup->algorithm->inputs_below)
        json_object_set_new(json, "input", json_integer(setup_input(setup, id)));
    json_object_update_new(
        json, value_to_json(setup->algorithm->state, asynet_state_of(run, id), &setup->topology, id));
    if (!asynet_is_up(run, id))
        json_object_set_new(json, "crashed", json_true());
    if (asynet_is_paused(run, id))
        json_object_set_new(json, "paused", json_true());
    if (asynet_restarts(run, id))
        json_object_set_new(json, "restarts", json_integer(asynet_restarts(run, id)));
    if (asynet_is_byzantine(run, id))
        json_object_set_new(json, "byzantine", json_string(strategy_names[setup_strategy(setup, id)]));
    if (cut) {
        json_t *messages = json_array();

        for (const struct asynet_message *caught = cut->messages;
             caught && caught < cut->messages + cut->message_count; caught++)
            json_array_append_new(
                messages, json_pack("{so ss so}", "from", node_to_json(&setup->topology, caught->from),
                                    "type", setup->messages[caught->type].name, "body",
                                    value_to_json(setup->messages[caught->type].record, caught->body,
                                                  &setup->topology, ASYNET_NO_NODE)));
        json_object_set_new(
            json, "snapshot",
            json_pack("{so so}", "state",
                      value_to_json(setup->algorithm->state, cut->state, &setup->topology, id), "in_flight",
                      messages));
    }
    return json;
}

/* An algorithm's own property must not pass for one that the command chose. */
static json_t *name_verdict(const struct asynet_run *run, size_t index)
{
    const char *name = run->verdicts.at[index].property.name;
    size_t chosen = run->world.setup->marking.chosen_properties;

    for (size_t i = 0; index >= chosen && i < chosen; i++)
        if (strcmp(run->verdicts.at[i].property.name, name) == 0)
            return json_sprintf("own-%s", name);
    return text_to_json(name);
}

static json_t *describe_verdicts(const struct asynet_run *run)
{
    json_t *list = json_array();

    for (size_t i = 0; i < run->verdicts.count; i++) {
        const struct verdict *verdict = &run->verdicts.at[i];
        const char *detail = verdict->detail ? verdict->detail : verdict->property.statement;

        if (verdict->outcome != INAPPLICABLE)
            json_array_append_new(
                list, json_pack("{so ss so so* so*}", "name", name_verdict(run, i), "verdict",
                                outcome_names[verdict->outcome], "detail", text_to_json(detail ? detail : ""),
                                "step", verdict->outcome == VIOLATED ? json_integer(verdict->step) : NULL,
                                "witnesses",
                                verdict->outcome == VIOLATED ? witnesses_describe(run, verdict) : NULL));
    }
    return list;
}

static json_t *describe_faults(const struct world *world)
{
    json_t *list = json_array();

    for (size_t i = 0; i < world->setup->faults.count; i++) {
        const struct fault *fault = &world->setup->faults.at[i];
        bool happened = i < world_conditions(world)->applied;

        for (size_t waiting = 0; waiting < world_conditions(world)->intercepts.count; waiting++)
            happened &= world_conditions(world)->intercepts.at[waiting] != fault;
        if (fault->kind->kills)
            happened &= conditions_health(world_conditions(world), fault->node).has_crashed;
        json_array_append_new(list, json_pack("{so so sb}", "at", text_to_json(fault->text), "time_ms",
                                              milliseconds_to_json(fault->time_us), "happened", happened));
    }
    return list;
}

json_t *result_summary(const struct asynet_run *run)
{
    const struct world *world = &run->world;
    const struct setup *setup = world->setup;
    json_t *by_type = json_object();
    int64_t error_us = result_delay_error(run);

    for (int type = 0; type < setup->own_messages; type++)
        json_object_set_new(by_type, setup->messages[type].name, json_integer(world->sent[type]));

    /* clang-format off */
    return json_pack(
        "{si ss ss* ss ss ss sI s{so si sI sb} so so sI so sI ss* so so so sb s{sI sI sI sI so} so sO sO sO so sb sb}",
        "format", RESULT_FORMAT,
        "algorithm", setup->algorithm->name,
        "problem", setup->marking.problem ? setup->marking.problem->name : NULL,
        "net", net_names[setup->net],
        "shaper", shaper_names[setup->shaper],
        "channel", setup->raw ? "raw" : "reliable",
        "seed", (json_int_t)setup->seed,
        "topology",
            "name", text_to_json(setup->topology_name),
            "nodes", asynet_nodes(run),
            "links", (json_int_t)asynet_links(run),
            "directed", asynet_is_directed(run),
        "root", node_to_json(&setup->topology, setup->root),
        "settings", value_to_json(setup->algorithm->settings, setup->settings, &setup->topology, ASYNET_NO_NODE),
        "messages", (json_int_t)asynet_sent(run),
        "messages_by_type", by_type,
        "overhead_messages", (json_int_t)(world->message_count - asynet_sent(run)),
        "synchronizer", setup->synchronizer != BY_MARKERS ? synchronizer_names[setup->synchronizer] : NULL,
        "rounds", setup_has_rounds(setup) ? json_integer(asynet_rounds(run)) : json_null(),
        "round_time_ms", setup->round_time_us ? milliseconds_to_json(setup->round_time_us) : json_null(),
        "elapsed_ms", json_real((double)asynet_elapsed(run) / MILLISECOND),
        "stopped", run->stopped,
        "wire",
            "datagrams", (json_int_t)world->datagrams,
            "bytes", (json_int_t)world->datagram_bytes,
            "retransmissions", (json_int_t)world->retransmissions,
            "arrivals", (json_int_t)world->arrivals,
            "delay_error_ms", error_us < 0 ? json_null() : milliseconds_to_json(error_us),
        "faults", describe_faults(world),
        "broken_assumptions", run->broken_assumptions,
        "bounds", run->bounds,
        "facts", run->facts,
        "properties", describe_verdicts(run),
        "nothing_checked", judge_checked_nothing(run),
        "ok", run_is_ok(run));
    /* clang-format on */
}

static json_t *describe_measured_link(const struct setup *setup, struct link link, const int64_t *medians)
{
    json_t *json = result_describe_link(setup, link);
    int32_t arc = topology_find_arc(&setup->topology, link.a, link.b);

    json_object_set_new(json, "measured_ms", milliseconds_to_json(medians[arc]));
    if (json_object_get(json, "back_delay_ms"))
        json_object_set_new(json, "back_measured_ms",
                            milliseconds_to_json(medians[setup->topology.reverse[arc]]));
    return json;
}

json_t *result_describe_links(const struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;
    int64_t *medians = median_delays(&run->world);
    json_t *links = json_array();

    for (size_t i = 0; i < setup->topology.links.count; i++)
        json_array_append_new(links, describe_measured_link(setup, setup->topology.links.at[i], medians));
    free(medians);
    return links;
}

static void write_links(const struct asynet_run *run, FILE *file)
{
    const struct setup *setup = run->world.setup;
    int64_t *medians = median_delays(&run->world);

    for (size_t i = 0; i < setup->topology.links.count; i++)
        json_write_new(describe_measured_link(setup, setup->topology.links.at[i], medians), i ? "," : "", 0,
                       file);
    free(medians);
}

void result_write(const struct asynet_run *run, const json_t *extra, bool summary_only, FILE *file)
{
    json_t *summary = result_summary(run);

    json_object_update(summary, (json_t *)extra);
    json_write_new(summary, "{", JSON_EMBED, file);
    if (!summary_only) {
        fputs(",\"links\":[", file);
        write_links(run, file);
        fputs("],\"nodes\":{", file);
        for (asynet_id id = 0; id < asynet_nodes(run); id++) {
            json_write_new(node_to_json(&run->world.setup->topology, id), id ? "," : "", 0, file);
            json_write_new(result_describe_node(run, id), ":",
                           json_flags_for(run->world.setup->algorithm->state), file);
        }
        fputs("}", file);
    }
    fputs("}\n", file);
}
