/* Rank 0: gathers the others, runs its own share, and audits the run. */
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "drivers/cluster/rank.h"
#include "drivers/real/auditor.h"

enum { FAREWELL_US = 2000000, CROSSING_US = 300000, RANKS_NAMED = 8 };

struct caller {
    struct connection connection;
    int32_t rank; /* 0 until it has said hello */
};

struct seat {
    struct caller *caller;
    union address process;
    VECTOR(struct record) records;
    size_t audited;
};

struct coordinator {
    struct rank *rank;
    struct asynet_run *run;
    struct auditor auditor;
    VECTOR(struct caller *) callers;
    struct seat *seats; /* per rank */
    int32_t seated;
    uint64_t setup_hash;
    int64_t leave_us; /* once the run is over */
    bool turning;
};

static void turn(void *context);

static void on_datagram(void *context, const union address *from, uint8_t *bytes, size_t size)
{
    struct coordinator *coordinator = context;
    const struct cluster *cluster = coordinator->rank->cluster;

    for (size_t i = 0; i < coordinator->callers.count; i++)
        if (address_equal(from, &coordinator->callers.at[i]->connection.peer)) {
            connection_input(&coordinator->callers.at[i]->connection, monotonic_us(), from, bytes, size);
            return;
        }
    if (coordinator->callers.count > 4 * (size_t)cluster->size)
        return;

    struct caller *caller = allocate(1, sizeof *caller);

    caller->connection = (struct connection){&coordinator->rank->control, .seal = cluster->seal};
    connection_init(&caller->connection, (struct channel_options){0});
    if (connection_input(&caller->connection, monotonic_us(), from, bytes, size) != CHANNEL_DAMAGED) {
        PUSH(coordinator->callers, caller);
        return;
    }
    connection_free(&caller->connection);
    free(caller);
}

static bool seat_caller(struct coordinator *coordinator, struct caller *caller, const uint64_t *hello)
{
    struct failure *failure = coordinator->run->failure;
    int32_t size = coordinator->rank->cluster->size;

    if (hello[1] != (uint64_t)size || hello[0] < 1 || hello[0] >= (uint64_t)size)
        return REFUSE(failure, "rank %d counts %d ranks, and rank 0 counts %d", (int)hello[0], (int)hello[1],
                      size);
    if (hello[2] != coordinator->setup_hash)
        return REFUSE(failure, "rank %d has another algorithm, topology, options or version than rank 0",
                      (int)hello[0]);
    if (coordinator->seats[hello[0]].caller)
        return FAIL(failure, "rank %d came twice; it restarted, or two processes have that rank",
                    (int)hello[0]);
    caller->rank = (int32_t)hello[0];
    coordinator->seats[caller->rank] = (struct seat){caller, caller->connection.peer};
    coordinator->seats[caller->rank].process.v4.sin_port = htons((uint16_t)hello[3]);
    coordinator->seated++;
    return true;
}

static void hear(struct coordinator *coordinator, struct caller *caller, const notice *numbers)
{
    struct record record;

    if (numbers->at[0] == NOTICE_HELLO && numbers->count == 5 && !caller->rank)
        seat_caller(coordinator, caller, numbers->at + 1);
    if (numbers->at[0] == NOTICE_END && caller->rank)
        notice_read_end(numbers, coordinator->run->failure);
    for (size_t at = 1;
         numbers->at[0] == NOTICE_RECORDS && caller->rank && at + RECORD_NUMBERS <= numbers->count;
         at += RECORD_NUMBERS)
        if (notice_read_record(numbers->at + at, coordinator->run->world.setup, &record))
            PUSH(coordinator->seats[caller->rank].records, record);
}

static void begin(struct coordinator *coordinator)
{
    struct rank *rank = coordinator->rank;
    notice plan = {0};

    PUSH(plan, NOTICE_PLAN);
    for (int i = 0; i < OCCASION_NUMBERS; i++)
        PUSH(plan, rank->cluster->seal ? (uint64_t)randombytes_random() << 32 | randombytes_random() : 0);
    for (int32_t other = 0; other < rank->cluster->size; other++)
        notice_add_address(&plan, other ? &coordinator->seats[other].process : &rank->process_address);
    for (int32_t other = 1; other < rank->cluster->size; other++)
        notice_send(&coordinator->seats[other].caller->connection,
                    &(notice){duplicate(plan.at, plan.count, sizeof *plan.at), plan.count});
    rank_begin(rank, plan.at + 1, (struct endpoint_owner){NULL, turn, coordinator});
    free(plan.at);
}

static void call_process(void *context, int32_t process, int64_t roll_call, bool thorough)
{
    struct coordinator *coordinator = context;
    const uint64_t numbers[] = {NOTICE_CALL, (uint64_t)roll_call, thorough};

    if (process)
        notice_send(&coordinator->seats[process].caller->connection,
                    &(notice){duplicate(numbers, 1, sizeof numbers), COUNT_OF(numbers)});
    else
        node_process_call(&coordinator->rank->process, roll_call, thorough);
}

/* No queue between hosts can be looked into, so datagrams are given time to cross. */
static bool links_are_busy(void *context)
{
    const struct coordinator *coordinator = context;

    return coordinator->run->world.now_us < coordinator->auditor.phase_us + CROSSING_US;
}

/* A record is audited once every rank has told of a time at least as late. */
static void audit(struct coordinator *coordinator)
{
    struct journal *journal = coordinator->rank->process.journal;
    struct seat *seats = coordinator->seats, *end = seats + coordinator->rank->cluster->size;

    for (; journal_peek(journal); journal_pop(journal))
        PUSH(seats[0].records, *journal_peek(journal));
    while (!auditor_is_done(&coordinator->auditor)) {
        struct seat *first = seats, *seat = seats;

        for (; seat < end && seat->audited < seat->records.count; seat++)
            if (seat->records.at[seat->audited].time_us < first->records.at[first->audited].time_us)
                first = seat;
        if (seat < end)
            break;
        first->records.at[first->audited].process = (int32_t)(first - seats);
        auditor_take(&coordinator->auditor, &first->records.at[first->audited++]);
    }
    for (struct seat *seat = seats; seat < end; seat++)
        if (2 * seat->audited > seat->records.count) {
            memmove(seat->records.at, seat->records.at + seat->audited,
                    (seat->records.count -= seat->audited) * sizeof *seat->records.at);
            seat->audited = 0;
        }
}

static void name_the_missing(struct coordinator *coordinator)
{
    struct asynet_run *run = coordinator->run;
    int32_t missing = coordinator->rank->cluster->size - coordinator->seated;
    const char *names = "";

    for (int32_t rank = 1, named = 0; rank < coordinator->rank->cluster->size && named < RANKS_NAMED; rank++)
        if (!coordinator->seats[rank].caller)
            names = asynet_text(run, "%s%s%d", names, named++ ? ", " : "", rank);
    failure_set(run->failure, STATUS_FAILED, "rank%s %s%s never came within %s%s", missing > 1 ? "s" : "",
                names, missing > RANKS_NAMED ? ", …" : "", show_duration(run->world.setup->timeout_us).text,
                coordinator->rank->cluster->seal ? ", or came with another key" : "");
}

static void supervise(struct coordinator *coordinator, int64_t now_us)
{
    struct rank *rank = coordinator->rank;
    struct asynet_run *run = coordinator->run;

    if (!rank->begun && coordinator->seated == rank->cluster->size && !run->failure->status)
        begin(coordinator);
    rank_tick(rank, now_us);
    if (rank->begun && !run->failure->status)
        audit(coordinator);
    for (int32_t other = 1; other < rank->cluster->size && !run->failure->status; other++) {
        const struct caller *caller = coordinator->seats[other].caller;

        if (caller &&
            now_us - caller->connection.heard_us > least(RANK_SILENCE_US, run->world.setup->timeout_us / 2))
            failure_set(run->failure, STATUS_FAILED, "rank %d, at %s, died or cannot be reached", other,
                        address_show(&caller->connection.peer).text);
    }
    if (!run->failure->status && rank->process.failure.status)
        *run->failure = rank->process.failure;
    if (!run->failure->status && !rank->begun && now_us > run->wall_deadline_us)
        name_the_missing(coordinator);
    if (!run->failure->status && run_pulse(run) && !auditor_is_done(&coordinator->auditor))
        return;
    rank->process.ended = true;
    coordinator->leave_us = now_us + FAREWELL_US;
    for (size_t i = 0; i < coordinator->callers.count; i++) {
        notice end = notice_of_end(run->failure);

        notice_send(&coordinator->callers.at[i]->connection, &end);
    }
}

/* A roll call of its own process comes back here, and is then left to the turn under way. */
static void turn(void *context)
{
    struct coordinator *coordinator = context;
    int64_t now_us = monotonic_us(), next_us = now_us + RANK_TICK_US;
    notice numbers = {0};
    bool flushed = true;

    if (coordinator->turning)
        return;
    coordinator->turning = true;
    for (size_t i = 0; i < coordinator->callers.count; i++)
        while (notice_receive(&coordinator->callers.at[i]->connection, &numbers))
            if (!coordinator->leave_us)
                hear(coordinator, coordinator->callers.at[i], &numbers);
    free(numbers.at);
    if (!coordinator->leave_us)
        supervise(coordinator, now_us);
    for (size_t i = 0; i < coordinator->callers.count; i++) {
        next_us = least(next_us, connection_flush(&coordinator->callers.at[i]->connection, now_us));
        flushed &= channel_is_flushed(coordinator->callers.at[i]->connection.channel);
    }
    if (coordinator->leave_us && (flushed || now_us > coordinator->leave_us))
        uv_stop(&coordinator->rank->loop);
    alarm_set(&coordinator->rank->alarm, next_us);
    coordinator->turning = false;
}

bool coordinator_run(struct rank *rank)
{
    int32_t size = rank->cluster->size;
    struct coordinator coordinator = {rank, rank->run,
                                      .seats = allocate((size_t)size, sizeof *coordinator.seats), .seated = 1,
                                      .setup_hash = rank_setup_hash(rank->run->world.setup)};

    auditor_init(&coordinator.auditor, rank->run, size,
                 (struct auditor_owner){call_process, links_are_busy, &coordinator});
    if (rank_open(rank, (struct endpoint_owner){on_datagram, turn, &coordinator})) {
        turn(&coordinator);
        uv_run(&rank->loop, UV_RUN_DEFAULT);
    }
    for (size_t i = 0; i < coordinator.callers.count; i++) {
        connection_free(&coordinator.callers.at[i]->connection);
        free(coordinator.callers.at[i]);
    }
    for (int32_t other = 0; other < size; other++)
        free(coordinator.seats[other].records.at);
    auditor_free(&coordinator.auditor);
    free(coordinator.callers.at);
    free(coordinator.seats);
    return !rank->run->failure->status;
}
