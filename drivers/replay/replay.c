#include "drivers/replay/replay.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "drivers/sim/simulator.h"
#include "engine/trace/events.h"
#include "engine/values/value_json.h"
#include "engine/world/flight.h"

enum { EVENTS_PER_PULSE = 512 };

struct replayer {
    struct asynet_run *run;
    struct world *world;
    struct trace *trace;
    VECTOR(struct message *) sent; /* by id, from 1; NULL once it cannot come again */
    bool has_datagrams;
};

static bool is_next(const struct replayer *replayer, const char *name)
{
    return !replayer->run->failed && text_is(replayer->trace->event, "event", name);
}

static void depart(struct replayer *replayer, const json_t *now)
{
    const struct trace *trace = replayer->trace;
    char *recorded = json_dumps(trace->event, JSON_STYLE), *replayed = json_dumps(now, JSON_STYLE);

    if (!replayer->run->failed)
        replayer->run->failed = !FAIL(replayer->run->failure,
                                      "%s:%" PRId64 ": the run differs from its trace, at step %" PRId64
                                      "; has the algorithm changed?\n  recorded: %.400s\n  now:      %.400s",
                                      trace->name, trace->line_number, replayer->world->step.number, recorded,
                                      replayed ? replayed : "no such event");
    free(recorded);
    free(replayed);
}

/* As they are written, since a real number loses its last digits on the way. Members that a later version
 * adds do not count. */
static bool agrees(json_t *recorded, const json_t *now)
{
    const char *key;
    json_t *value;
    bool same = true;

    json_object_foreach (recorded, key, value)
        if (same && !json_equal(value, json_object_get(now, key))) {
            char *before = json_dumps(value, JSON_STYLE),
                 *after = json_dumps(json_object_get(now, key), JSON_STYLE);

            same = before && after && strcmp(before, after) == 0;
            free(before);
            free(after);
        }
    return same;
}

static void inspect(void *context, const json_t *event)
{
    struct replayer *replayer = context;

    if (replayer->run->failed || !replayer->trace->event || is_next(replayer, "failure"))
        return;
    if (agrees(replayer->trace->event, event))
        replayer->run->failed = !trace_next(replayer->trace, replayer->run->failure);
    else
        depart(replayer, event);
}

static asynet_id node_at(const struct replayer *replayer, const char *key)
{
    return topology_find_node(&replayer->world->setup->topology, text_at(replayer->trace->event, key));
}

static struct message *named_message(const struct replayer *replayer)
{
    uint64_t index = (uint64_t)integer_at(replayer->trace->event, "id") - 1;

    return index < replayer->sent.count ? replayer->sent.at[index] : NULL;
}

/* Each of these is false if the recorded event cannot happen now. */

static bool repeat_datagram(struct replayer *replayer, int64_t time_us)
{
    const json_t *line = replayer->trace->event;
    asynet_id from = node_at(replayer, "from"), to = node_at(replayer, "to");
    int32_t arc = from < 0 || to < 0 ? -1 : topology_find_arc(&replayer->world->setup->topology, from, to);
    bool arrives = event_kind_of(line) == EVENT_ARRIVAL;

    if (arc >= 0)
        world_note_datagram(
            replayer->world, time_us, arrives ? EVENT_ARRIVAL : EVENT_DATAGRAM,
            (struct datagram_event){arc, (int32_t)integer_at(line, "bytes"), flag_at(line, "retransmission"),
                                    integer_at(line, "number"), microseconds_at(line, "delay_ms")});
    return arc >= 0;
}

static bool repeat_loss(struct replayer *replayer)
{
    struct message *message = named_message(replayer);

    if (!message || !message->in_flight)
        return false;
    world_lose(replayer->world, message);
    return true;
}

/* A program outside this process must know of a chosen crash before the step, to give the state of that
 * moment. */
static void take_step(struct replayer *replayer, int64_t time_us, const struct event *cause)
{
    struct world *world = replayer->world;
    int64_t sends = integer_at(replayer->trace->event, "crash_after");
    bool is_chosen =
        sends > 0 && world->setup->explored && !node_health(world_node(world, cause->node)).sends_left;

    if (is_chosen)
        world_crash_after(world, cause->node, sends);
    run_step(replayer->run, time_us, cause);
    if (is_chosen)
        world_crash_after(world, cause->node, 0);
}

static bool repeat_delivery(struct replayer *replayer, struct event *cause, int64_t time_us)
{
    struct world *world = replayer->world;
    struct message *message = cause->message = named_message(replayer);

    if (!message || message->view.to != cause->node || !(message->in_flight || world->setup->raw))
        return false;
    if (!replayer->has_datagrams && !world->setup->explored)
        world_sample_delay(world, message->arc, time_us - message->sent_us);
    if (!world->setup->raw)
        replayer->sent.at[message->id - 1] = NULL;
    take_step(replayer, time_us, cause);
    if (!world->setup->raw)
        message_release(world->setup, message);
    return true;
}

static bool repeat_step(struct replayer *replayer, enum event_kind kind, int64_t time_us)
{
    const struct setup *setup = replayer->world->setup;
    struct event cause = {.kind = kind, .node = node_at(replayer, "node")};

    if (cause.node < 0 || !conditions_is_running(world_conditions(replayer->world), cause.node) ||
        asynet_has_started(replayer->run, cause.node) == (cause.kind == EVENT_START))
        return false;
    if (cause.kind == EVENT_DELIVER)
        return repeat_delivery(replayer, &cause, time_us);
    while (cause.kind == EVENT_TIMER && cause.timer < setup->timer_count &&
           !text_is(replayer->trace->event, "timer", setup->timers[cause.timer].name))
        cause.timer++;
    if (cause.kind == EVENT_TIMER && (cause.timer == setup->timer_count ||
                                      world_deadline(replayer->world, cause.node, cause.timer) == NEVER))
        return false;
    take_step(replayer, time_us, &cause);
    return true;
}

static bool repeat_chosen_crash(struct replayer *replayer)
{
    asynet_id node = node_at(replayer, "node");

    if (!replayer->world->setup->explored || node < 0 || !asynet_is_up(replayer->run, node))
        return false;
    world_crash(replayer->world, node);
    return true;
}

static bool repeat_fault(struct replayer *replayer)
{
    asynet_id node = node_at(replayer, "node");

    if (!flag_at(replayer->trace->event, "chosen"))
        return world_next_fault(replayer->world) != NEVER && world_apply_fault(replayer->world);
    if (!replayer->world->setup->explored || node < 0)
        return false;
    world_restart(replayer->world, node);
    return true;
}

static bool repeat(struct replayer *replayer)
{
    struct world *world = replayer->world;
    int64_t time_us = microseconds_at(replayer->trace->event, "t");
    enum event_kind kind = event_kind_of(replayer->trace->event);

    world_set_time(world, time_us);
    if (kind != EVENT_KINDS && event_types[kind].subject == BEGINS_STEP)
        return repeat_step(replayer, kind, time_us);
    switch (kind) {
    case EVENT_DATAGRAM:
    case EVENT_ARRIVAL:
        return repeat_datagram(replayer, time_us);
    case EVENT_LOSE:
        return repeat_loss(replayer);
    case EVENT_FAULT:
        return repeat_fault(replayer);
    case EVENT_CRASH:
        return repeat_chosen_crash(replayer);
    default:
        return false; /* only a step can cause it */
    }
}

static int64_t recorded_draw(void *context, int64_t seeded, int64_t below, bool for_timer)
{
    const struct replayer *replayer = context;
    int64_t value = integer_at(replayer->trace->event, "value");

    return is_next(replayer, "draw") && value >= 0 && value < below ? value : seeded;
}

/* What the driver of the recorded run did within a step. */
static void on_effect(void *context, const struct event *event)
{
    struct replayer *replayer = context;
    struct world *world = replayer->world;

    if (event->kind != EVENT_SEND)
        return;
    PUSH(replayer->sent, message_share(event->message));
    if (world->setup->explored && is_next(replayer, "crash") && node_at(replayer, "node") == event->node &&
        flag_at(replayer->trace->event, "sending"))
        world_crash_after(world, event->node, 1);
    if (world->setup->net == NET_SIM && is_next(replayer, "datagram") && world->setup->raw &&
        !event->message->dropped)
        repeat_datagram(replayer, world->now_us);
    if (world->setup->net == NET_SIM && !world->setup->explored && is_next(replayer, "lose") &&
        named_message(replayer) == event->message &&
        microseconds_at(replayer->trace->event, "t") == world->now_us)
        repeat_loss(replayer);
}

/* The states that the end of a trace brings up to date are written again when this run ends. */
static bool has_more(struct replayer *replayer)
{
    struct trace *trace = replayer->trace;
    json_t *first_state = is_next(replayer, "state") ? json_incref(trace->event) : NULL;
    int64_t line_number = trace->line_number;

    while (is_next(replayer, "state"))
        replayer->run->failed = !trace_next(trace, replayer->run->failure);

    bool more =
        !replayer->run->failed && trace->event && !is_next(replayer, "end") && !is_next(replayer, "failure");

    if (more && first_state) {
        json_decref(trace->event);
        trace->event = json_incref(first_state);
        trace->line_number = line_number;
    }
    json_decref(first_state);
    return more;
}

/* What the rest of the run would have done to a property is unknown. */
static void leave_undecided(struct asynet_run *run)
{
    for (run->current = 0; run->current < run->verdicts.count; run->current++)
        if (run->verdicts.at[run->current].outcome == HOLDS)
            asynet_undecided(run, "not violated up to step %" PRId64 ", where the trace breaks off",
                             run->world.step.number);
}

/* A run that cannot succeed is given up with work left. */
static bool has_work_left(const struct asynet_run *run)
{
    const struct world *world = &run->world;

    return (world->certain || world_has_unstarted(world) || world_has_foreground_timers(world)) &&
           !run->hopeless_step;
}

static void end(struct replayer *replayer)
{
    struct asynet_run *run = replayer->run;
    const struct trace *trace = replayer->trace;

    run->stopped = !is_next(replayer, "end") || flag_at(json_object_get(trace->event, "result"), "stopped");
    if (!is_next(replayer, "end"))
        leave_undecided(run);
    else if (!run->stopped && has_work_left(run))
        run->failed =
            !FAIL(run->failure,
                  "%s:%" PRId64 ": the trace ends here, but the run has not come to rest; are lines "
                  "missing, or has the algorithm changed?",
                  trace->name, trace->line_number);
}

bool replay(struct asynet_run *run, struct trace *trace, struct tracer *tracer)
{
    const struct setup *setup = run->world.setup;
    struct replayer replayer = {run, &run->world, trace,
                                .has_datagrams = setup->net != NET_SIM || simulator_needs_datagrams(setup)};

    world_attach_driver(&run->world, (struct owner){on_effect, &replayer, recorded_draw});
    tracer->inspect = inspect;
    tracer->context = &replayer;
    tracer->original = trace;
    run->failed = !trace_next(trace, run->failure);
    for (int64_t count = 1; has_more(&replayer); count++) {
        if (!repeat(&replayer))
            depart(&replayer, NULL);
        if (count % EVENTS_PER_PULSE == 0)
            run_pulse(run);
    }
    tracer->inspect = NULL;
    end(&replayer);
    if (trace->event)
        world_set_time(&run->world, microseconds_at(trace->event, "t"));
    for (size_t i = 0; i < replayer.sent.count; i++)
        if (replayer.sent.at[i])
            message_release(setup, replayer.sent.at[i]);
    free(replayer.sent.at);
    return !run->failed;
}
