#include "netns/lab/relay.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <stdlib.h>
#include <string.h>

enum { HELD_LIMIT_BYTES = 256 << 20, SOCKET_BUFFER_BYTES = 8 << 20, FRAMES_PER_TURN = 64 };

static void release_frames(void *context)
{
    struct relay *relay = context;
    const struct topology *topology = &relay->lab->topology;

    for (int64_t now_us = monotonic_us(); delay_line_next(&relay->line) <= now_us;) {
        struct datagram *frame = delay_line_take(&relay->line);
        struct sockaddr_ll device = {
            .sll_family = AF_PACKET,
            .sll_ifindex = fabric_device(topology_arc_count(topology) + topology->reverse[frame->arc])};

        sendto(relay->socket, frame->bytes, frame->size, 0, (struct sockaddr *)&device, sizeof device);
        relay->held_bytes -= frame->size;
        free(frame);
    }
    relay->lab->board->relayed = relay->line.heap.count;
    alarm_set(&relay->alarm, delay_line_next(&relay->line));
}

static bool take_frame(struct relay *relay)
{
    uint8_t bytes[ETH_HLEN + ETH_MAX_MTU];
    struct sockaddr_ll device = {0};
    ssize_t size = recvfrom(relay->socket, bytes, sizeof bytes, 0, (struct sockaddr *)&device,
                            &(socklen_t){sizeof device});
    int32_t arcs = topology_arc_count(&relay->lab->topology), arc = device.sll_ifindex - fabric_device(arcs);
    struct datagram *copies[2];

    if (size <= 0 || arc < 0 || arc >= arcs || relay->held_bytes > HELD_LIMIT_BYTES)
        return size > 0;

    struct link_model model = lab_link(relay->lab, arc);
    struct datagram label = {.sent_us = monotonic_us(), .arc = arc, .size = (uint32_t)size};

    for (int i = 0, count = shaper_pass(&relay->shapers[arc], &model, &label, bytes, copies); i < count;
         i++) {
        relay->held_bytes += label.size;
        delay_line_add(&relay->line, copies[i]);
    }
    return true;
}

static void on_readable(uv_poll_t *poll, int status, int events)
{
    for (int frames = 0; frames < FRAMES_PER_TURN && take_frame(poll->data); frames++)
        continue;
    release_frames(poll->data);
}

bool relay_start(struct relay *relay, uv_loop_t *loop, struct lab *lab, struct failure *failure)
{
    int32_t arcs = topology_arc_count(&lab->topology);

    *relay = (struct relay){.lab = lab, .shapers = allocate((size_t)arcs, sizeof *relay->shapers)};
    for (int32_t arc = 0; arc < arcs; arc++)
        relay->shapers[arc] = (struct shaper){
            .random = random_stream(lab->fabric.seed, STREAM_SHAPER, (uint64_t)arc), .sees_frames = true};
    if (!fabric_enter(&lab->fabric, lab->topology.node_count, failure))
        return false;
    relay->socket = socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, htons(ETH_P_ALL));
    if (relay->socket < 0)
        return FAIL(failure, "this kernel has neither netem nor packet sockets: %s", strerror(errno));
    setsockopt(relay->socket, SOL_SOCKET, SO_RCVBUF, &(int){SOCKET_BUFFER_BYTES}, sizeof(int));
    uv_poll_init(loop, &relay->poll, relay->socket);
    relay->poll.data = relay;
    uv_poll_start(&relay->poll, UV_READABLE, on_readable);
    return alarm_open(&relay->alarm, loop, release_frames, relay, failure) &&
           fabric_enter(&lab->fabric, 0, failure);
}
