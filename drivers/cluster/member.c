/* A rank other than 0. */
#include <stdlib.h>

#include "base/os/interrupt.h"
#include "drivers/cluster/rank.h"

enum { LAST_WORDS_US = 300000, QUEUE_BYTES = 1 << 30, RECORDS_PER_NOTICE = 4096 };

struct member {
    struct rank *rank;
    struct connection connection;
    int64_t began_us, leave_us; /* when it leaves, once the run is over */
};

static void turn(void *context);

static void on_datagram(void *context, const union address *from, uint8_t *bytes, size_t size)
{
    connection_input(&((struct member *)context)->connection, monotonic_us(), from, bytes, size);
}

static void send_journal(struct member *member)
{
    struct journal *journal = member->rank->process.journal;

    while (member->rank->begun && journal_peek(journal)) {
        notice numbers = {0};

        PUSH(numbers, NOTICE_RECORDS);
        for (int count = 0; count < RECORDS_PER_NOTICE && journal_peek(journal);
             count++, journal_pop(journal))
            notice_add_record(&numbers, journal_peek(journal));
        notice_send(&member->connection, &numbers);
    }
}

static void obey(struct member *member, const notice *numbers, int64_t now_us)
{
    struct rank *rank = member->rank;

    if (numbers->at[0] == NOTICE_PLAN && !rank->begun &&
        numbers->count == 1 + OCCASION_NUMBERS + ADDRESS_NUMBERS * (size_t)rank->cluster->size) {
        rank_begin(rank, numbers->at + 1, (struct endpoint_owner){NULL, turn, member});
    } else if (numbers->at[0] == NOTICE_CALL && rank->begun && numbers->count == 3) {
        node_process_call(&rank->process, (int64_t)numbers->at[1], numbers->at[2]);
    } else if (numbers->at[0] == NOTICE_END) {
        notice_read_end(numbers, rank->run->failure);
        member->leave_us = now_us + LAST_WORDS_US / 10;
    }
}

static void check_health(struct member *member, int64_t now_us)
{
    struct rank *rank = member->rank;
    struct failure *failure = rank->run->failure;
    int64_t heard_us = member->connection.heard_us, timeout_us = rank->run->world.setup->timeout_us;

    if (now_us > heard_us + SECOND / 2)
        channel_ping(member->connection.channel);
    if (!heard_us && now_us - member->began_us > timeout_us)
        failure_set(failure, STATUS_FAILED, "rank 0 never answered at %s%s",
                    address_show(&rank->cluster->coordinator).text,
                    rank->cluster->seal ? ", or has another key" : "");
    else if (heard_us && now_us - heard_us > least(RANK_SILENCE_US, timeout_us))
        failure_set(failure, STATUS_FAILED, "rank 0 died, or cannot be reached");
    else if (rank->process.failure.status)
        *failure = rank->process.failure;
    if (!failure->status && interrupt_check(failure))
        return;
    failure_prefix(failure, "rank %d", rank->cluster->rank);

    notice end = notice_of_end(failure);

    notice_send(&member->connection, &end);
    member->leave_us = now_us + LAST_WORDS_US;
}

static void turn(void *context)
{
    struct member *member = context;
    int64_t now_us = monotonic_us();
    notice numbers = {0};

    while (!member->leave_us && notice_receive(&member->connection, &numbers))
        obey(member, &numbers, now_us);
    free(numbers.at);
    rank_tick(member->rank, now_us);
    send_journal(member);
    if (!member->leave_us)
        check_health(member, now_us);
    else if (now_us >= member->leave_us)
        uv_stop(&member->rank->loop);
    else
        channel_repeat_ack(member->connection.channel);
    alarm_set(&member->rank->alarm,
              least(now_us + RANK_TICK_US, connection_flush(&member->connection, now_us)));
}

bool member_run(struct rank *rank)
{
    const struct cluster *cluster = rank->cluster;
    struct member member = {
        rank, {&rank->control, cluster->coordinator, true, cluster->seal}, monotonic_us()};
    notice hello = {0};

    if (!rank_open(rank, (struct endpoint_owner){on_datagram, turn, &member}))
        return false;
    connection_init(&member.connection, (struct channel_options){.queue_bytes = QUEUE_BYTES});
    PUSH(hello, NOTICE_HELLO);
    PUSH(hello, (uint64_t)cluster->rank);
    PUSH(hello, (uint64_t)cluster->size);
    PUSH(hello, rank_setup_hash(rank->run->world.setup));
    PUSH(hello, ntohs(rank->process_address.v4.sin_port));
    notice_send(&member.connection, &hello);
    turn(&member);
    uv_run(&rank->loop, UV_RUN_DEFAULT);
    connection_free(&member.connection);
    return !rank->run->failure->status;
}
