#include "net/endpoint.h"

#include <errno.h>
#include <netinet/udp.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"

enum { SOCKET_BUFFER_BYTES = 4 << 20, READS_AT_ONCE = 8, READS_PER_TURN = 8, LARGEST_READ = 65536 };

struct control {
    _Alignas(struct cmsghdr) char bytes[CMSG_SPACE(sizeof(int))];
};

int udp_open(union address *local, struct failure *failure)
{
    int udp = socket(local->any.sa_family, SOCK_DGRAM | SOCK_CLOEXEC, 0), bytes = SOCKET_BUFFER_BYTES;
    socklen_t size = address_size(local);

    if (udp < 0 || bind(udp, &local->any, size) < 0 || getsockname(udp, &local->any, &size) < 0) {
        failure_set(failure, STATUS_FAILED, "cannot listen on %s: %s", address_show(local).text,
                    strerror(errno));
        if (udp >= 0)
            close(udp);
        return -1;
    }
    /* The default holds only 92 full datagrams. The kernel grants what net.core.rmem_max allows. */
    setsockopt(udp, SOL_SOCKET, SO_RCVBUF, &bytes, sizeof bytes);
    setsockopt(udp, SOL_SOCKET, SO_SNDBUF, &bytes, sizeof bytes);
    /* A router before a narrow link may then fragment a datagram. Its word that it dropped one can get lost.
     */
    setsockopt(udp, IPPROTO_IP, IP_MTU_DISCOVER, &(int){IP_PMTUDISC_DONT}, sizeof(int));
    return udp;
}

static size_t segment_size(struct mmsghdr *read)
{
    const struct cmsghdr *control = CMSG_FIRSTHDR(&read->msg_hdr);
    int size = (int)read->msg_len;

    if (control && control->cmsg_level == SOL_UDP && control->cmsg_type == UDP_GRO)
        memcpy(&size, CMSG_DATA(control), sizeof size);
    return (size_t)size;
}

bool endpoint_read(struct endpoint *endpoint)
{
    static uint8_t buffers[READS_AT_ONCE][LARGEST_READ];
    struct mmsghdr reads[READS_AT_ONCE];
    struct iovec places[READS_AT_ONCE];
    union address sources[READS_AT_ONCE];
    struct control controls[READS_AT_ONCE];

    for (int i = 0; i < READS_AT_ONCE; i++) {
        places[i] = (struct iovec){buffers[i], LARGEST_READ};
        reads[i].msg_hdr = (struct msghdr){.msg_name = &sources[i],
                                           .msg_namelen = sizeof sources[i],
                                           .msg_iov = &places[i],
                                           .msg_iovlen = 1,
                                           .msg_control = &controls[i],
                                           .msg_controllen = sizeof controls[i]};
    }

    int count = recvmmsg(endpoint->socket, reads, READS_AT_ONCE, MSG_DONTWAIT, NULL);

    for (int i = 0; i < count; i++)
        for (size_t at = 0, segment = segment_size(&reads[i]); at < reads[i].msg_len; at += segment)
            endpoint->owner.receive(endpoint->owner.context, &sources[i], buffers[i] + at,
                                    (size_t)least((int64_t)segment, (int64_t)(reads[i].msg_len - at)));
    return count == READS_AT_ONCE;
}

static void on_readable(uv_poll_t *poll, int status, int events)
{
    struct endpoint *endpoint = poll->data;

    for (int reads = 0; reads < READS_PER_TURN && endpoint_read(endpoint); reads++)
        continue;
    endpoint->owner.settle(endpoint->owner.context);
}

void endpoint_start(struct endpoint *endpoint, uv_loop_t *loop, int socket, struct endpoint_owner owner)
{
    *endpoint = (struct endpoint){.socket = socket, .owner = owner};
    uv_poll_init_socket(loop, &endpoint->poll, socket);
    endpoint->poll.data = endpoint;
    uv_poll_start(&endpoint->poll, UV_READABLE, on_readable);
}

void endpoint_try_batching(struct endpoint *endpoint)
{
    setsockopt(endpoint->socket, SOL_UDP, UDP_GRO, &(int){1}, sizeof(int));
    endpoint->batching = setsockopt(endpoint->socket, SOL_UDP, UDP_SEGMENT, &(int){0}, sizeof(int)) == 0;
}

void endpoint_send(struct endpoint *endpoint, const union address *to, const void *bytes, size_t size)
{
    sendto(endpoint->socket, bytes, size, 0, &to->any, address_size(to));
}

static bool send_whole_batch(struct endpoint *endpoint, const union address *to, const uint8_t *bytes,
                             size_t size, uint16_t segment)
{
    struct control control = {0};
    struct msghdr message = {.msg_name = (void *)to,
                             .msg_namelen = address_size(to),
                             .msg_iov = &(struct iovec){(void *)bytes, size},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    struct cmsghdr *header = (struct cmsghdr *)control.bytes;

    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof segment), .cmsg_level = SOL_UDP, .cmsg_type = UDP_SEGMENT};
    memcpy(CMSG_DATA(header), &segment, sizeof segment);
    /* The device cannot take a batch, or a datagram exceeds the path's MTU: only a lone one is fragmented. */
    if (sendmsg(endpoint->socket, &message, 0) < 0 && (errno == EIO || errno == EINVAL || errno == EMSGSIZE))
        endpoint->batching = false;
    return endpoint->batching;
}

void endpoint_send_batch(struct endpoint *endpoint, const union address *to, const uint8_t *bytes,
                         size_t size, size_t segment)
{
    if (size > segment && endpoint->batching &&
        send_whole_batch(endpoint, to, bytes, size, (uint16_t)segment))
        return;
    for (size_t at = 0; at < size; at += segment)
        endpoint_send(endpoint, to, bytes + at, (size_t)least((int64_t)segment, (int64_t)(size - at)));
}
