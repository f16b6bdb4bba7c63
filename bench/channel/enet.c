/* ENet with reliable packets on one channel, and its defaults. */
#include <enet/enet.h>

#include "base/numbers.h"
#include "bench/channel/transport.h"

enum { MOST_QUEUED = 1024 }; /* it walks its queue, so a longer one is slower */

static ENetHost *host;
static ENetPeer *peer;
static int queued;

static void open_end(const union address *address, bool listens, size_t message_size)
{
    ENetAddress place = {address->v4.sin_addr.s_addr, ntohs(address->v4.sin_port)};

    enet_initialize();
    host = enet_host_create(listens ? &place : NULL, 1, 1, 0, 0);
    if (!host)
        exit(STATUS_FAILED);
    if (!listens)
        enet_host_connect(host, &place, 1, 0);
}

static void on_acknowledged(ENetPacket *packet)
{
    queued--;
}

static bool send_message(const void *message, size_t size)
{
    if (!peer || queued == MOST_QUEUED)
        return false;

    ENetPacket *packet = enet_packet_create(message, size, ENET_PACKET_FLAG_RELIABLE);

    packet->freeCallback = on_acknowledged;
    queued++;
    return enet_peer_send(peer, 0, packet) == 0;
}

/* Its timers are looked at only when it is called. */
static void serve(int64_t until_us)
{
    ENetEvent event;
    enet_uint32 ready = ENET_SOCKET_WAIT_RECEIVE;

    enet_host_flush(host);
    enet_socket_wait(host->socket, &ready, monotonic_us() < until_us);
    for (int found = enet_host_service(host, &event, 0); found > 0;
         found = enet_host_check_events(host, &event)) {
        peer = event.type == ENET_EVENT_TYPE_DISCONNECT ? NULL : event.peer;
        if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            on_message(event.packet->data, event.packet->dataLength);
            enet_packet_destroy(event.packet);
        }
    }
}

const struct transport enet_transport = {"enet", open_end, send_message, serve};
