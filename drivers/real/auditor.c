#include "drivers/real/auditor.h"
#include "engine/node/program.h"
#include "engine/world/flight.h"

#include <inttypes.h>
#include <stdlib.h>

enum { EVERY_PROCESS = -1, OVERDUE_US = 100000 };

static void on_effect(void *context, const struct event *event)
{
    struct auditor *auditor = context;

    auditor->digest = journal_digest(auditor->run->world.setup, auditor->digest, event);
}

void auditor_init(struct auditor *auditor, struct asynet_run *run, int32_t process_count,
                  struct auditor_owner owner)
{
    *auditor = (struct auditor){.run = run,
                                .owner = owner,
                                .process_count = process_count,
                                .processes = allocate((size_t)process_count, sizeof *auditor->processes)};
    world_attach_driver(&run->world, (struct owner){on_effect, auditor});
    world_measure_delays(&run->world);
}

void auditor_free(struct auditor *auditor)
{
    free(auditor->processes);
}

static void call_roll(struct auditor *auditor, int32_t only, bool thorough)
{
    auditor->roll_call++;
    for (int32_t process = 0; process < auditor->process_count; process++)
        if (auditor->processes[process] == PRESENT && (only == EVERY_PROCESS || only == process)) {
            auditor->processes[process] = AWAITED;
            auditor->awaited++;
            auditor->owner.call(auditor->owner.context, process, auditor->roll_call, thorough);
        }
}

static void mark(struct auditor *auditor, int32_t process, enum attendance attendance)
{
    auditor->awaited -= auditor->processes[process] == AWAITED;
    auditor->processes[process] = attendance;
}

static bool came_out_alike(const struct auditor *auditor, const struct record *record)
{
    const struct world *world = &auditor->run->world;

    return !record->has_failed &&
           record->digest == journal_digest_state(world->setup, auditor->digest, record->node,
                                                  world_state_of(world, record->node));
}

static void blame_step(struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;

    run->failed = true;
    failure_set(run->failure, STATUS_FAILED,
                "step %" PRId64
                ": %s, did something else when the step was run again; a handler must keep all "
                "that it remembers in %s",
                run->world.step.number, run_describe_last_step(run),
                runs_users_python(setup)
                    ? "the attributes of self, and use no module that knows the time, the computer or chance"
                    : "its declared state, and use no global, clock or rand()");
}

static void repeat_step(struct auditor *auditor, const struct record *record)
{
    struct asynet_run *run = auditor->run;
    struct event cause = {.kind = record->event, .node = record->node, .timer = record->index};

    if (cause.kind == EVENT_DELIVER &&
        !(cause.message =
              world_find(&run->world, record->index, (uint32_t)record->number, record->message_hash)))
        return;
    auditor->digest = 0;
    auditor->last_process = record->process;
    if (run_step(run, record->time_us, &cause) && !came_out_alike(auditor, record))
        blame_step(run);
}

/* Retransmissions to a dead node may keep the links busy for ever, but cannot hold up what went before. */
static bool links_have_emptied(struct auditor *auditor, int64_t now_us)
{
    const struct setup *setup = auditor->run->world.setup;

    return (!setup->raw && now_us > auditor->phase_us + 2 * setup->largest_delay_us + OVERDUE_US) ||
           !auditor->owner.links_are_busy(auditor->owner.context);
}

static void move_on(struct auditor *auditor, const struct record *record)
{
    if (auditor->awaited)
        return;
    if (auditor->phase == AUDIT_LEAVING) {
        auditor->phase = AUDIT_TRAVELLING;
        auditor->phase_us = record->time_us;
    } else if (auditor->phase == AUDIT_TRAVELLING && record->kind == RECORD_TICK &&
               links_have_emptied(auditor, record->time_us)) {
        auditor->phase = AUDIT_ARRIVING;
        call_roll(auditor, EVERY_PROCESS, true);
    } else if (auditor->phase == AUDIT_ARRIVING) {
        auditor->phase = AUDIT_RUNNING;
        run_drained(auditor->run);
    } else if (auditor->phase == AUDIT_CLOSING) {
        auditor->phase = AUDIT_OVER;
    }
    if (auditor->phase != AUDIT_RUNNING || auditor->run->failed)
        return;

    enum rest rest = run_rest(auditor->run);

    /* The datagrams of the last step are still to be counted. */
    if (rest != REST_BUSY) {
        auditor->phase = rest == REST_DONE ? AUDIT_CLOSING : AUDIT_LEAVING;
        call_roll(auditor, rest == REST_DONE ? auditor->last_process : EVERY_PROCESS, false);
    }
}

static struct datagram_event datagram_of(const struct record *record)
{
    return (struct datagram_event){
        .arc = record->index,
        .bytes = (int32_t)record->bytes,
        .is_retransmission = record->is_retransmission,
        .number = record->number,
        .delay_us = record->delay_us,
        .cargo = {record->epoch, record->cargo_begin, record->cargo_end},
        .is_ack = record->is_ack,
    };
}

void auditor_take(struct auditor *auditor, const struct record *record)
{
    struct world *world = &auditor->run->world;
    bool open = auditor->phase < AUDIT_CLOSING;

    while (open && world_next_fault(world) <= least(record->time_us, world->setup->until_us))
        world_apply_fault(world);
    if (open && record->time_us > world->setup->until_us) {
        world_set_time(world, world->setup->until_us);
        auditor->run->stopped = true;
        auditor->phase = AUDIT_OVER;
        return;
    }
    if (open)
        world_set_time(world, record->time_us);
    if (record->kind == RECORD_STEP && open)
        repeat_step(auditor, record);
    else if (record->kind == RECORD_DATAGRAM)
        world_note_datagram(world, record->time_us, record->event, datagram_of(record));
    else if (record->kind == RECORD_DEATH || record->kind == RECORD_STOP)
        mark(auditor, record->process, ABSENT);
    else if (record->kind == RECORD_CONTINUE ||
             (record->kind == RECORD_ANSWER && record->number == auditor->roll_call))
        mark(auditor, record->process, PRESENT);
    move_on(auditor, record);
}
