#include "engine/trace/tracer.h"

#include "base/json.h"
#include "engine/node/stable.h"
#include "engine/run/result.h"
#include "engine/trace/events.h"
#include "engine/trace/header.h"
#include "engine/values/value_json.h"

/* Takes the reference to the details. */
static void emit(const struct tracer *tracer, const char *name, asynet_id node, json_t *details)
{
    const struct world *world = &tracer->run->world;
    json_t *line = json_pack("{so ss so*}", "t", milliseconds_to_json(world->now_us), "event", name, "node",
                             node == ASYNET_NO_NODE ? NULL : node_to_json(&world->setup->topology, node));

    json_object_update_new(line, details);
    if (tracer->amend)
        tracer->amend(tracer->context, line);
    if (tracer->inspect)
        tracer->inspect(tracer->context, line);
    if (tracer->file) {
        json_write_new(line, "", json_flags_for(world->setup->algorithm->state), tracer->file);
        putc('\n', tracer->file);
    } else {
        json_decref(line);
    }
}

static void emit_state(struct tracer *tracer, asynet_id node, bool in_full)
{
    json_t *details = changes_take(&tracer->changes, node, in_full);

    if (details)
        emit(tracer, event_types[EVENT_STEP_END].name, node, details);
}

/* All that a restarted node begins with, before its handler has run. */
static void emit_recovery(struct tracer *tracer, asynet_id node)
{
    emit(tracer, event_types[EVENT_STEP_END].name, node,
         json_pack("{so sb}", "state", changes_take_all(&tracer->changes, node), "recovered", true));
}

static json_t *describe_cargo(const struct tracer *tracer, const struct datagram_event *datagram)
{
    if (tracer->original)
        return json_pack("{sO* sO*}", "messages", json_object_get(tracer->original->event, "messages"), "ack",
                         json_object_get(tracer->original->event, "ack"));

    size_t count;
    const struct manifest_entry *entries = manifest_find(&tracer->manifest, datagram, &count);
    json_t *ids = json_array();

    for (size_t i = 0; i < count; i++)
        json_array_append_new(ids, json_integer(entries[i].id));
    return json_pack("{so sb}", "messages", ids, "ack", datagram->is_ack);
}

static void hear(void *context, const struct event *event)
{
    struct tracer *tracer = context;
    const struct world *world = &tracer->run->world;

    if (!tracer->file && !tracer->inspect)
        return;
    if (event->kind == EVENT_STEP_END) {
        emit_state(tracer, event->node, !asynet_is_up(tracer->run, event->node));
        return;
    }

    const struct event_type *type = &event_types[event->kind];
    json_t *details = type->describe ? type->describe(world->setup, event) : json_object();

    if (type->subject == BEGINS_STEP)
        json_object_set_new(details, "step", json_integer(world->step.number));
    if (type->subject == BEGINS_STEP && world->setup->explored &&
        node_health(world_node(world, event->node)).sends_left)
        json_object_set_new(details, "crash_after",
                            json_integer(node_health(world_node(world, event->node)).sends_left));
    if (event->kind == EVENT_SEND && !tracer->original)
        manifest_add(&tracer->manifest, event->message);
    if (event->kind == EVENT_DATAGRAM)
        json_object_update_new(details, describe_cargo(tracer, event->datagram));
    emit(tracer, type->name, type->subject == OF_THE_NETWORK ? ASYNET_NO_NODE : event->node, details);
    if (event->kind == EVENT_START && asynet_restarts(tracer->run, event->node) &&
        stable_is_used(world->setup))
        emit_recovery(tracer, event->node);
}

void tracer_attach(struct tracer *tracer, struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;

    tracer->run = run;
    changes_init(&tracer->changes, run, !setup->traces_whole_lists);
    manifest_init(&tracer->manifest, world_conditions(&run->world));
    world_add_listener(&run->world, (struct listener){hear, tracer});
    if (tracer->file)
        header_write(setup, tracer->file);
}

json_t *tracer_describe_end(const struct asynet_run *run)
{
    return run->failed ? json_pack("{so}", "text", text_to_json(run->failure->text))
                       : json_pack("{so sO}", "result", result_summary(run), "report", run->report);
}

void tracer_end(struct tracer *tracer)
{
    const struct asynet_run *run = tracer->run;

    for (asynet_id node = 0; !run->failed && node < asynet_nodes(run); node++)
        if (asynet_has_started(run, node))
            emit_state(tracer, node, true);
    tracer->inspect = NULL;
    emit(tracer, run->failed ? "failure" : "end", ASYNET_NO_NODE, tracer_describe_end(run));
}

void tracer_free(struct tracer *tracer)
{
    manifest_free(&tracer->manifest);
    changes_free(&tracer->changes);
}
