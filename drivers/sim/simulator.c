/* On clean links a message goes straight to its receiver, after the link's delay. On any others it takes the
 * way of a real run: the codec, the channel and the shaper, with datagrams in the agenda in place of a wire.
 */
#include "drivers/sim/simulator.h"

#include <stdlib.h>

#include "drivers/sim/lookahead.h"
#include "engine/run/backlog.h"
#include "engine/wire/carrier.h"
#include "engine/world/flight.h"

enum { TURNS_PER_PULSE = 512, IDLE_ROUND_US = 1000 };

struct simulator {
    struct asynet_run *run;
    struct world *world;
    struct agenda agenda;
    struct lookahead lookahead;
    int64_t horizon_us;    /* all that is on the links has arrived by then */
    int64_t latest_due_us; /* the same, by the links' own delays */
    struct carrier carrier;
    struct backlog backlog;
    struct shaper *shapers; /* per arc; NULL on the direct path */
    asynet_id next_to_start;
    entry_list waiting;  /* datagrams and timers that fell due at a paused node, in that order */
    entry_list released; /* the same after the pause, the first last; they go before the agenda */
    uint64_t turns;
    int copies; /* of the latest datagram, that will arrive */
};

static void schedule_arrival(struct simulator *simulator, enum entry_kind kind, int32_t index,
                             int64_t time_us, void *item)
{
    simulator->horizon_us = most(simulator->horizon_us, time_us);
    agenda_add(&simulator->agenda,
               (struct entry){.time_us = time_us, .kind = kind, .index = index, .item = item});
}

/* On links without delay, idle rounds would follow one another in the same instant for ever, and the time of
 * a timer or a fault would never come. So their markers take a moment. */
static int64_t keep_clock_moving(struct simulator *simulator, int64_t due_us)
{
    struct world *world = simulator->world;

    simulator->latest_due_us = most(simulator->latest_due_us, due_us);

    bool stands_still = simulator->latest_due_us == world->now_us && setup_has_rounds(world->setup) &&
                        !world->setup->round_time_us && world_rounds_are_over(world);

    return stands_still ? due_us + IDLE_ROUND_US : due_us;
}

static void transmit(void *context, const struct datagram *label, const void *bytes,
                     const struct datagram_event *event)
{
    struct simulator *simulator = context;
    struct link_model model = conditions_link(world_conditions(simulator->world), label->arc);
    struct datagram *copies[2];

    world_note_datagram(simulator->world, label->sent_us, EVENT_DATAGRAM, *event);
    simulator->copies = shaper_pass(&simulator->shapers[label->arc], &model, label, bytes, copies);
    for (int i = 0; i < simulator->copies; i++) {
        copies[i]->due_us = keep_clock_moving(simulator, copies[i]->due_us);
        schedule_arrival(simulator, DUE_DATAGRAM, label->arc, copies[i]->due_us, copies[i]);
    }
}

static void schedule_step(struct simulator *simulator, asynet_id node)
{
    int64_t due_us = backlog_due(&simulator->backlog, node);

    if (due_us != NEVER)
        agenda_add(&simulator->agenda, (struct entry){.time_us = most(due_us, simulator->agenda.now_us),
                                                      .kind = DUE_STEP,
                                                      .number = node});
}

static __attribute__((noinline)) void queue_step(struct simulator *simulator, const struct event *cause)
{
    int64_t due_us = backlog_due(&simulator->backlog, cause->node);

    backlog_add(&simulator->backlog, cause, simulator->agenda.now_us);
    if (backlog_due(&simulator->backlog, cause->node) != due_us)
        schedule_step(simulator, cause->node);
}

static void begin_step(struct simulator *simulator, const struct event *cause)
{
    if (simulator->backlog.queues)
        queue_step(simulator, cause);
    else
        run_step(simulator->run, simulator->agenda.now_us, cause);
}

static void finish_step(struct simulator *simulator, asynet_id node)
{
    const struct task *task = backlog_first(&simulator->backlog, node);

    if (backlog_due(&simulator->backlog, node) > simulator->agenda.now_us)
        return;
    if (task)
        run_step(simulator->run, simulator->agenda.now_us, &task->cause);
    backlog_finish(&simulator->backlog, node, simulator->agenda.now_us);
    schedule_step(simulator, node);
}

/* What has come off the links may still wait for its step. The entry's number is the last task that counts.
 */
static void finish_draining(struct simulator *simulator, struct entry entry)
{
    entry.number = entry.number ? entry.number : simulator->backlog.added;
    entry.time_us += simulator->world->setup->step_time_us;
    if (backlog_reaches_back_to(&simulator->backlog, entry.number))
        agenda_add(&simulator->agenda, entry);
    else
        run_drained(simulator->run);
}

static void deliver(struct simulator *simulator, struct message *message)
{
    begin_step(simulator,
               &(struct event){.kind = EVENT_DELIVER, .node = message->view.to, .message = message});
}

static void deliver_decoded(void *context, struct message *decoded)
{
    struct simulator *simulator = context;
    struct world *world = simulator->world;
    struct message *sent =
        world_find(world, decoded->arc, decoded->serial, message_hash(world->setup, decoded));

    if (sent && !simulator->run->failed)
        deliver(simulator, sent);
}

static void wake_channel(void *context, int32_t arc, int64_t time_us)
{
    struct simulator *simulator = context;

    agenda_add(&simulator->agenda, (struct entry){.time_us = time_us, .kind = DUE_CHANNEL, .index = arc});
}

static void send_message(struct simulator *simulator, struct message *message)
{
    struct world *world = simulator->world;

    if (simulator->shapers) {
        if (message->dropped)
            return;
        simulator->run->failed |=
            !carrier_send(&simulator->carrier, world->now_us, message, simulator->run->failure);
        if (world->setup->raw && !simulator->copies && message->in_flight)
            world_lose(world, message);
    } else if (message->in_flight) {
        message->due_us = world->now_us + world_conditions(world)->links.delay_us[message->arc];
        message->due_us = keep_clock_moving(simulator, most(message->due_us, message->previous->due_us));
        schedule_arrival(simulator, DUE_MESSAGE, message->view.to, message->due_us, message_share(message));
    }
}

static void on_event(void *context, const struct event *event)
{
    struct simulator *simulator = context;

    if (event->kind == EVENT_SEND)
        send_message(simulator, event->message);
    else if (event->kind == EVENT_SET_TIMER)
        agenda_add(&simulator->agenda,
                   (struct entry){.time_us = most(event->due_us, simulator->agenda.now_us),
                                  .kind = DUE_TIMER,
                                  .index = event->timer,
                                  .number = event->node});
}

static bool is_running(const struct simulator *simulator, asynet_id node)
{
    return conditions_is_running(world_conditions(simulator->world), node);
}

static bool must_wait(const struct simulator *simulator, const struct entry *entry)
{
    const struct conditions *conditions = world_conditions(simulator->world);

    if (entry->kind == DUE_DATAGRAM)
        return conditions_is_paused(conditions, conditions->setup->topology.head[entry->index]);
    return entry->kind == DUE_TIMER && conditions_is_paused(conditions, (asynet_id)entry->number);
}

/* Those whose node is still paused will come back. */
static void release_waiting(struct simulator *simulator)
{
    while (simulator->waiting.count) {
        struct entry entry = simulator->waiting.at[--simulator->waiting.count];

        entry.time_us = simulator->agenda.now_us;
        PUSH(simulator->released, entry);
    }
}

static bool take_next(struct simulator *simulator, struct entry *entry)
{
    if (simulator->released.count)
        *entry = simulator->released.at[--simulator->released.count];
    else if (agenda_take(&simulator->agenda, entry))
        look_ahead(&simulator->lookahead, &simulator->agenda);
    else
        return false;
    return true;
}

static void start(struct simulator *simulator, asynet_id node)
{
    if (is_running(simulator, node) && !asynet_has_started(simulator->run, node))
        run_step(simulator->run, simulator->agenda.now_us,
                 &(struct event){.kind = EVENT_START, .node = node});
    if (simulator->shapers)
        carrier_flush(&simulator->carrier, simulator->agenda.now_us);
}

/* All faults of one moment come before the starts that they cause. */
static void apply_faults(struct simulator *simulator)
{
    struct world *world = simulator->world;
    size_t first = world_conditions(world)->applied;

    while (world_next_fault(world) <= simulator->agenda.now_us) {
        const struct fault *fault = world_apply_fault(world);

        if (simulator->shapers)
            carrier_on_fault(&simulator->carrier, fault);
        if (fault->node != ASYNET_NO_NODE)
            schedule_step(simulator, fault->node);
    }
    for (size_t i = first; i < world_conditions(world)->applied; i++)
        if (world->setup->faults.at[i].kind->revives || world->setup->faults.at[i].kind->resumes)
            start(simulator, world->setup->faults.at[i].node);
    release_waiting(simulator);
}

static void receive_datagram(struct simulator *simulator, const struct datagram *datagram)
{
    int64_t now_us = simulator->agenda.now_us;

    if (!asynet_is_up(simulator->run, simulator->world->setup->topology.head[datagram->arc]))
        return;
    world_note_datagram(simulator->world, now_us, EVENT_ARRIVAL,
                        (struct datagram_event){datagram->arc, .number = datagram->number,
                                                .delay_us = now_us - datagram->sent_us});
    carrier_receive(&simulator->carrier, now_us, datagram);
}

static void perform(struct simulator *simulator, const struct entry *entry)
{
    struct world *world = simulator->world;
    struct message *message = entry->item;

    world_set_time(world, entry->time_us);
    switch (entry->kind) {
    case DUE_FAULT:
        apply_faults(simulator);
        break;
    case DUE_MESSAGE:
        if (!message->in_flight)
            break;
        world_sample_delay(world, message->arc, entry->time_us - message->sent_us);
        deliver(simulator, message);
        break;
    case DUE_TIMER:
        if (world_deadline(world, (asynet_id)entry->number, entry->index) <= entry->time_us)
            begin_step(simulator, &(struct event){.kind = EVENT_TIMER,
                                                  .node = (asynet_id)entry->number,
                                                  .timer = entry->index});
        break;
    case DUE_DATAGRAM:
        receive_datagram(simulator, entry->item);
        break;
    case DUE_CHANNEL:
        if (carrier_deadline(&simulator->carrier, entry->index) == entry->time_us &&
            is_running(simulator, topology_tail(&world->setup->topology, entry->index)))
            carrier_touch(&simulator->carrier, entry->index);
        break;
    case DUE_STEP:
        finish_step(simulator, (asynet_id)entry->number);
        break;
    case DUE_DRAINED:
        finish_draining(simulator, *entry);
        break;
    }
    if (simulator->shapers)
        carrier_flush(&simulator->carrier, entry->time_us);
}

static void discard(struct simulator *simulator, const struct entry *entry)
{
    if (entry->kind == DUE_MESSAGE)
        message_release(simulator->world->setup, entry->item);
    else if (entry->kind == DUE_DATAGRAM)
        free(entry->item);
}

/* False if nothing is left to do. */
static bool take_entry(struct simulator *simulator)
{
    struct asynet_run *run = simulator->run;
    enum rest rest = run_rest(run);
    struct entry entry;

    if (rest == REST_DRAIN)
        schedule_arrival(simulator, DUE_DRAINED, 0, most(simulator->horizon_us, simulator->agenda.now_us),
                         NULL);
    if (rest == REST_DONE || !take_next(simulator, &entry))
        return false;
    run->stopped = entry.time_us > run->world.setup->until_us;
    if (!run->stopped && must_wait(simulator, &entry)) {
        PUSH(simulator->waiting, entry);
        return true;
    }
    if (run->stopped)
        world_set_time(&run->world, run->world.setup->until_us);
    else
        perform(simulator, &entry);
    discard(simulator, &entry);
    return true;
}

bool simulator_step(struct simulator *simulator)
{
    struct asynet_run *run = simulator->run;

    for (int64_t steps = run->world.step.number; run->world.step.number == steps;) {
        if (run->failed || run->stopped)
            return false;
        if (simulator->next_to_start < asynet_nodes(run))
            start(simulator, simulator->next_to_start++);
        else if (!take_entry(simulator))
            return false;
        if (simulator->turns++ % TURNS_PER_PULSE == 0)
            run_pulse(run);
    }
    return true;
}

bool simulator_needs_datagrams(const struct setup *setup)
{
    for (size_t i = 0; i < setup->faults.count; i++)
        if (fault_may_cut(&setup->faults.at[i]))
            return true;
    return !setup->clean_links || setup->raw || setup->step_time_us;
}

double simulator_memory(const struct setup *setup)
{
    enum { NODE_BYTES = 48, ARC_BYTES = 28 };
    double nodes = setup->topology.node_count, arcs = setup->links.arc_count;
    double bytes = nodes * (double)(NODE_BYTES + setup->algorithm->state->size) + arcs * ARC_BYTES;

    if (simulator_needs_datagrams(setup))
        bytes += arcs * sizeof(struct shaper) + carrier_memory(setup->links.arc_count);
    FOR_EACH_FIELD (field, setup->algorithm->state)
        bytes += (double)field->size * (field->shape == ASYNET_EACH_NODE   ? nodes * nodes
                                        : field->shape == ASYNET_EACH_PORT ? arcs
                                                                           : 0);
    return bytes;
}

struct simulator *simulator_open(struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;
    struct simulator *simulator = allocate(1, sizeof *simulator);
    int32_t arcs = topology_arc_count(&setup->topology);

    lookahead_init(&simulator->lookahead, run);
    simulator->run = run;
    simulator->world = &run->world;
    backlog_init(&simulator->backlog, world_stepper(&run->world));
    world_attach_driver(&run->world, (struct owner){on_event, simulator});
    if (simulator_needs_datagrams(setup)) {
        carrier_init(&simulator->carrier, world_conditions(&run->world), 0, arcs,
                     (struct carrier_owner){transmit, deliver_decoded, wake_channel, simulator});
        simulator->shapers = allocate((size_t)arcs, sizeof *simulator->shapers);
        for (int32_t arc = 0; arc < arcs; arc++)
            simulator->shapers[arc].random = random_stream(setup->seed, STREAM_SHAPER, (uint64_t)arc);
    }
    for (size_t i = 0; i < setup->faults.count; i++)
        agenda_add(&simulator->agenda,
                   (struct entry){.time_us = setup->faults.at[i].time_us, .kind = DUE_FAULT});
    apply_faults(simulator);
    return simulator;
}

void simulator_close(struct simulator *simulator)
{
    release_waiting(simulator);
    for (struct entry entry; take_next(simulator, &entry);)
        discard(simulator, &entry);
    free(simulator->released.at);
    free(simulator->waiting.at);
    if (simulator->shapers)
        carrier_free(&simulator->carrier);
    backlog_free(&simulator->backlog);
    agenda_free(&simulator->agenda);
    for (int32_t arc = 0; simulator->shapers && arc < simulator->world->setup->links.arc_count; arc++)
        shaper_free(&simulator->shapers[arc]);
    free(simulator->shapers);
    free(simulator);
}

bool simulate(struct asynet_run *run)
{
    struct simulator *simulator = simulator_open(run);

    while (simulator_step(simulator))
        continue;
    simulator_close(simulator);
    return !run->failed;
}
