#include "engine/world/flight.h"

#include <assert.h>

#include "engine/world/inside.h"

__attribute__((cold)) void world_note_mishap(struct world *world, enum mishap_kind kind,
                                             const struct message *message, const char *what)
{
    bool never_came = kind == MISHAP_LOSS || kind == MISHAP_CUT_OFF;

    world->mishap_counts[kind]++;
    PUSH(world->mishaps, (struct mishap){kind, message->view.from, message->view.to, message->view.type,
                                         message->colour, .message = message->id,
                                         .step = never_came ? world_recall_step(world, message->sent_step)
                                                            : world->step.number,
                                         .what = what});
}

static void mend_loss(struct world *world, const struct message *message)
{
    struct mishap *loss = &world->mishaps.at[world->mishaps.count - 1];

    while (loss->message != message->id || (loss->kind != MISHAP_LOSS && loss->kind != MISHAP_CUT_OFF))
        loss--;
    loss->is_mended = true;
    world->mishap_counts[loss->kind]--;
}

static void count_in_flight(struct world *world, const struct message *message, int change)
{
    world->in_flight += change;
    if (!world->setup->messages[message->view.type].background)
        *(message->doubtful ? &world->doubtful : &world->certain) += change;
    else if (!message->doubtful && message->view.type < world->setup->own_messages)
        world->certain_background += change;
}

static bool is_doubtful(const struct world *world, const struct message *message)
{
    const struct conditions *conditions = &world->stepper.conditions;

    if (world->setup->raw || !conditions_is_up(conditions, message->view.from))
        return true;
    return (conditions->applied || world->setup->loses_all) && conditions_is_cut(conditions, message->arc);
}

static void set_oldest(struct world *world, int32_t arc, struct message *message)
{
    world->oldest[arc] = message;
    if (world->busy && message)
        world->busy[arc >> 6] |= UINT64_C(1) << (arc & 63);
    else if (world->busy)
        world->busy[arc >> 6] &= ~(UINT64_C(1) << (arc & 63));
}

void flight_drop_all(struct world *world)
{
    FOR_EACH_BUSY_ARC (arc, world) {
        struct message *oldest = world->oldest[arc];

        oldest->previous->next = NULL;
        for (struct message *message = oldest, *next; message; message = next) {
            next = message->next;
            message->in_flight = false;
            message_release(world->setup, message);
        }
        world->oldest[arc] = NULL;
    }
    for (int32_t word = 0; word <= world->setup->links.arc_count / 64; word++)
        world->busy[word] = 0;
}

void flight_enqueue(struct world *world, struct message *message)
{
    struct message *oldest = world->oldest[message->arc];

    message->in_flight = true;
    if (oldest) {
        message->next = oldest;
        message->previous = oldest->previous;
        oldest->previous->next = message;
        oldest->previous = message;
    } else {
        message->next = message->previous = message;
        set_oldest(world, message->arc, message);
    }
}

/* Gives up the world's reference. */
static inline void land(struct world *world, struct message *message)
{
    if (world->oldest[message->arc] == message)
        set_oldest(world, message->arc, world_next_in_flight(world, message));
    message->previous->next = message->next;
    message->next->previous = message->previous;
    message->in_flight = false;
    count_in_flight(world, message, -1);
    message_release(world->setup, message);
}

static void lose_to_crash(struct world *world, struct message *message)
{
    world->lost_to_crashes++;
    world_tell(world, &(struct event){.kind = EVENT_LOSE, .message = message, .why = "crash"});
    land(world, message);
}

void world_lose(struct world *world, struct message *message)
{
    assert(message->in_flight);
    if (!conditions_is_up(&world->stepper.conditions, message->view.from)) {
        lose_to_crash(world, message);
        return;
    }
    if (world->setup->raw)
        world_note_mishap(world, MISHAP_LOSS, message, "was lost");
    else
        world_note_mishap(world, MISHAP_CUT_OFF, message,
                          conditions_is_paused(&world->stepper.conditions, message->view.to)
                              ? "waits at a paused node"
                              : "stayed behind a cut link");
    message->lost = true;
    world_tell(world, &(struct event){
                          .kind = EVENT_LOSE, .message = message, .why = world->setup->raw ? "loss" : "cut"});
    land(world, message);
}

void world_duplicate(struct world *world, struct message *message)
{
    const struct setup *setup = world->setup;
    struct message *copy =
        message_create(setup, message->view.from, message->arc, message->view.type, message->view.body);
    struct asynet_message view = copy->view;

    assert(setup->explored && message->in_flight);
    *copy = *message;
    copy->view = view;
    copy->references = 1;
    copy->is_copy = copy->delivered = true;
    copy->digest = mix(message->digest, 1);
    if (message->past)
        copy->past = duplicate(message->past, (size_t)setup->topology.node_count, sizeof *copy->past);
    copy->previous = message;
    message->next->previous = copy;
    message->next = copy;
    count_in_flight(world, copy, 1);
}

void world_give_up(struct world *world, int64_t last_id)
{
    for (int32_t arc = 0; world->in_flight && arc < topology_arc_count(&world->setup->topology); arc++)
        for (struct message *message = world->oldest[arc], *next; message; message = next) {
            next = world_next_in_flight(world, message);
            if (message->doubtful && message->id <= last_id)
                world_lose(world, message);
        }
}

void flight_reconsider(struct world *world, int32_t arc)
{
    for (struct message *message = world->oldest[arc]; message;
         message = world_next_in_flight(world, message)) {
        count_in_flight(world, message, -1);
        message->doubtful = is_doubtful(world, message);
        count_in_flight(world, message, 1);
    }
    world->was_cut |= conditions_is_cut(&world->stepper.conditions, arc);
}

static void clear_log(struct world *world, int32_t arc)
{
    for (message_log *log = world->logs ? &world->logs[arc] : NULL; log && log->count;)
        message_release(world->setup, log->at[--log->count]);
}

void flight_forget(struct world *world, int32_t arc)
{
    while (world->oldest[arc])
        lose_to_crash(world, world->oldest[arc]);
    clear_log(world, arc);
    world->received[arc] = 0;
}

void world_expect_copies(struct world *world, bool expected)
{
    world->undrained = expected && world->setup->raw;
}

void flight_depart(struct world *world, const struct event *send)
{
    struct message *message = send->message;

    if (world->logs) {
        PUSH(world->logs[message->arc], message_share(message));
        world->undrained |= !world->setup->messages[message->view.type].background;
    }
    message->doubtful = is_doubtful(world, message);
    flight_enqueue(world, message_share(message));
    count_in_flight(world, message, 1);
    world_tell(world, send);
    if (!conditions_is_up(&world->stepper.conditions, message->view.to))
        lose_to_crash(world, message);
    else if (message->dropped)
        world_lose(world, message);
}

void flight_arrive(struct world *world, struct message *message)
{
    uint32_t *received = &world->received[message->arc];

    if (message->delivered)
        world_note_mishap(world, MISHAP_DUPLICATE, message, "came twice");
    else if (message->serial < *received)
        world_note_mishap(world, MISHAP_OVERTAKING, message, "was overtaken by a later message");
    if (message->lost)
        mend_loss(world, message);
    message->lost = false;
    message->delivered = true;
    *received = (uint32_t)most(*received, (int64_t)message->serial + 1);
    if (message->in_flight)
        land(world, message);
}

struct message *world_find(struct world *world, int32_t arc, uint32_t serial, uint64_t hash)
{
    const struct topology *topology = &world->setup->topology;
    struct message *message = world->oldest[arc];

    if (world->logs)
        message = serial < world->logs[arc].count ? world->logs[arc].at[serial] : NULL;
    while (message && message->serial != serial)
        message = world_next_in_flight(world, message);
    if (message && message_hash(world->setup, message) == hash)
        return message;

    bool again = !message && serial < world->received[arc];

    world_note_mishap(world, again ? MISHAP_DUPLICATE : MISHAP_FORGERY,
                      &(struct message){.view = {topology_tail(topology, arc), topology->head[arc]}},
                      again ? "came twice" : "came, but was never sent");
    return NULL;
}
