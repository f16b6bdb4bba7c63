#include "drivers/cluster/rank.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/os/files.h"
#include "engine/trace/header.h"

static asynet_id first_node_of(const struct rank *rank, int32_t number)
{
    return (
        asynet_id)(((int64_t)number * rank->run->world.setup->topology.node_count + rank->cluster->size - 1) /
                   rank->cluster->size);
}

static union address own_address(const struct cluster *cluster, bool is_coordinator)
{
    union address address = {.any.sa_family = cluster->coordinator.any.sa_family};

    if (cluster->rank == 0 && (!cluster->beyond_loopback || !address_is_loopback(&cluster->coordinator)))
        address = cluster->coordinator;
    else if (!cluster->beyond_loopback)
        address = address_facing(&cluster->coordinator);
    address.v4.sin_port = is_coordinator ? cluster->coordinator.v4.sin_port : 0;
    return address;
}

bool rank_open(struct rank *rank, struct endpoint_owner owner)
{
    struct failure *failure = rank->run->failure;
    union address control = own_address(rank->cluster, rank->cluster->rank == 0);

    uv_loop_init(&rank->loop);
    rank->process_address = own_address(rank->cluster, false);
    rank->process_socket = -1;
    if ((rank->control_socket = udp_open(&control, failure)) < 0 ||
        (rank->process_socket = udp_open(&rank->process_address, failure)) < 0)
        return false;
    endpoint_start(&rank->control, &rank->loop, rank->control_socket, owner);
    return alarm_open(&rank->alarm, &rank->loop, owner.settle, owner.context, failure);
}

void rank_close(struct rank *rank)
{
    loop_close(&rank->loop);
    alarm_close(&rank->alarm);
    if (rank->begun) {
        node_process_free(&rank->process);
        journal_free(rank->process.journal);
        stepper_free(&rank->stepper);
    }
    if (rank->control_socket >= 0)
        close(rank->control_socket);
    if (rank->process_socket >= 0)
        close(rank->process_socket);
    free(rank->addresses);
}

void notice_add_address(notice *numbers, const union address *address)
{
    uint64_t host[2] = {0};
    bool v6 = address->any.sa_family == AF_INET6;

    memcpy(host, v6 ? (const void *)&address->v6.sin6_addr : &address->v4.sin_addr,
           v6 ? sizeof address->v6.sin6_addr : sizeof address->v4.sin_addr);
    PUSH(*numbers, v6);
    PUSH(*numbers, be64toh(host[0]));
    PUSH(*numbers, be64toh(host[1]));
    PUSH(*numbers, ntohs(address->v4.sin_port));
}

/* Rank 0 sees the ranks of its own host on loopback, and itself at no address at all. */
static union address read_address(const struct cluster *cluster, const uint64_t *numbers)
{
    uint64_t host[2] = {htobe64(numbers[1]), htobe64(numbers[2])};
    union address address = {.any.sa_family = numbers[0] ? AF_INET6 : AF_INET};

    memcpy(numbers[0] ? (void *)&address.v6.sin6_addr : &address.v4.sin_addr, host,
           numbers[0] ? sizeof address.v6.sin6_addr : sizeof address.v4.sin_addr);
    if ((cluster->beyond_loopback && address_is_loopback(&address)) || !(numbers[1] | numbers[2]))
        address = cluster->coordinator;
    address.v4.sin_port = htons((uint16_t)numbers[3]);
    return address;
}

bool rank_begin(struct rank *rank, const uint64_t *plan, struct endpoint_owner owner)
{
    const struct cluster *cluster = rank->cluster;
    const struct setup *setup = rank->run->world.setup;
    uint64_t occasion[OCCASION_NUMBERS] = {htobe64(plan[0]), htobe64(plan[1])};
    asynet_id first = first_node_of(rank, cluster->rank);

    rank->addresses = allocate((size_t)setup->topology.node_count, sizeof *rank->addresses);
    for (int32_t other = 0; other < cluster->size; other++)
        for (asynet_id node = first_node_of(rank, other); node < first_node_of(rank, other + 1); node++)
            rank->addresses[node] = read_address(cluster, plan + OCCASION_NUMBERS + ADDRESS_NUMBERS * other);
    if (cluster->seal)
        rank->seal = seal_derive(cluster->seal, occasion, sizeof occasion);
    stepper_init(&rank->stepper, setup, (struct owner){0});
    rank->process = (struct node_process){
        &rank->stepper, journal_create(), {NULL, owner.settle, owner.context}, cluster->rank, EVERY_LIFE};
    rank->begun = true;
    if (!node_process_init(&rank->process, &rank->loop,
                           (struct addressing){first, first_node_of(rank, cluster->rank + 1) - first,
                                               &rank->process_socket, rank->addresses, false,
                                               cluster->seal ? &rank->seal : NULL},
                           rank->run->failure))
        return false;
    rank->process.transport.origin_us = monotonic_us();
    alarm_set(&rank->process.alarm, 0);
    return true;
}

void rank_tick(struct rank *rank, int64_t now_us)
{
    if (!rank->begun || now_us < rank->tick_us + RANK_TICK_US)
        return;
    rank->tick_us = now_us;
    journal_finish(
        journal_begin(rank->process.journal, rank->cluster->rank, rank->process.transport.origin_us),
        RECORD_TICK);
}

/* Files may lie elsewhere on other hosts. */
uint64_t rank_setup_hash(const struct setup *setup)
{
    struct setup placeless = *setup;
    char *header;
    size_t size, code_size;
    FILE *file = open_memstream(&header, &size);

    placeless.source = placeless.marking.file.path = NULL;
    placeless.topology_name = "";
    header_write(&placeless, file);

    char *code = setup->source ? file_read(setup->source, INT32_MAX, &code_size, &(struct failure){0}) : NULL;

    if (code)
        fwrite(code, 1, code_size, file);
    free(code);
    fclose(file);

    uint64_t hash = XXH3_64bits(header, size);

    free(header);
    return hash;
}

void notice_send(struct connection *connection, notice *numbers)
{
    for (size_t i = 0; i < numbers->count; i++)
        numbers->at[i] = htobe64(numbers->at[i]);
    channel_send(connection->channel, numbers->at, numbers->count * sizeof *numbers->at);
    free(numbers->at);
    *numbers = (notice){0};
}

bool notice_receive(struct connection *connection, notice *numbers)
{
    const void *message;
    size_t size;

    if (channel_receive(connection->channel, &message, &size) != CHANNEL_OK || size < sizeof(uint64_t))
        return false;
    numbers->count = 0;
    for (size_t at = 0; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
        uint64_t number;

        memcpy(&number, (const char *)message + at, sizeof number);
        PUSH(*numbers, be64toh(number));
    }
    return true;
}

notice notice_of_end(const struct failure *failure)
{
    notice numbers = {0};

    PUSH(numbers, NOTICE_END);
    for (const char *at = failure->text; failure->status && *at; at++)
        PUSH(numbers, (unsigned char)*at);
    return numbers;
}

void notice_read_end(const notice *numbers, struct failure *failure)
{
    char text[sizeof failure->text] = "";

    for (size_t i = 1; i < numbers->count && i < sizeof text; i++)
        text[i - 1] = (char)numbers->at[i];
    if (*text)
        failure_set(failure, STATUS_FAILED, "%s", text);
}

void notice_add_record(notice *numbers, const struct record *record)
{
    const int64_t members[RECORD_NUMBERS] = {record->kind,
                                             record->event,
                                             record->has_failed,
                                             record->node,
                                             record->index,
                                             record->time_us,
                                             record->number,
                                             record->bytes,
                                             (int64_t)record->message_hash,
                                             (int64_t)record->digest,
                                             record->is_ack};

    for (int i = 0; i < RECORD_NUMBERS; i++)
        PUSH(*numbers, (uint64_t)members[i]);
}

bool notice_read_record(const uint64_t *numbers, const struct setup *setup, struct record *record)
{
    *record = (struct record){
        .kind = (uint8_t)numbers[0],
        .event = (uint8_t)numbers[1],
        .has_failed = numbers[2],
        .node = (asynet_id)numbers[3],
        .index = (int32_t)numbers[4],
        .time_us = (int64_t)numbers[5],
        .number = (int64_t)numbers[6],
        .bytes = (int64_t)numbers[7],
        .message_hash = numbers[8],
        .digest = numbers[9],
        .is_ack = numbers[10],
    };

    bool has_arc = numbers[4] < (uint64_t)setup->links.arc_count;

    if (record->kind == RECORD_DATAGRAM)
        return has_arc && (record->event == EVENT_DATAGRAM || record->event == EVENT_ARRIVAL);
    return record->kind != RECORD_STEP ||
           (numbers[3] < (uint64_t)setup->topology.node_count &&
            (record->event == EVENT_START || (record->event == EVENT_DELIVER && has_arc) ||
             (record->event == EVENT_TIMER && numbers[4] < (uint64_t)setup->timer_count)));
}
