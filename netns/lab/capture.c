#include "netns/lab/capture.h"

#include <errno.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <linux/sockios.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { LONGEST_FRAME = ETH_HLEN + ETH_MAX_MTU, SOCKET_BUFFER_BYTES = 8 << 20 };
enum { FRAMES_PER_TURN = 64, FRAMES_AT_THE_END = 100000 };

/* pcap-savefile(5) describes both. */
static const struct {
    uint32_t magic;
    uint16_t major, minor;
    uint32_t reserved[2], longest_frame, link_type;
} file_header = {0xa1b2c3d4, 2, 4, .longest_frame = LONGEST_FRAME, .link_type = 1 /* Ethernet */};

struct record {
    uint32_t seconds, microseconds, kept_size, size;
    uint8_t frame[LONGEST_FRAME];
};

/* A part of a record, as on a full disk, is taken back. */
static bool append(struct capture *capture, const void *bytes, size_t size)
{
    ssize_t written = write(capture->file, bytes, size);

    if (written == (ssize_t)size)
        return true;
    if (written >= 0 && ftruncate(capture->file, lseek(capture->file, -written, SEEK_CUR)) == 0)
        errno = ENOSPC;
    return FAIL(capture->failure, "cannot write %s: %s", capture->path, strerror(errno));
}

static bool take_frame(struct capture *capture)
{
    struct record record;
    struct sockaddr_ll device = {0};
    struct timeval time = {0};
    ssize_t size = recvfrom(capture->socket, record.frame, sizeof record.frame, MSG_DONTWAIT,
                            (struct sockaddr *)&device, &(socklen_t){sizeof device});

    if (size <= 0 || device.sll_ifindex < fabric_device(0))
        return size > 0;
    ioctl(capture->socket, SIOCGSTAMP, &time);
    record.seconds = (uint32_t)time.tv_sec;
    record.microseconds = (uint32_t)time.tv_usec;
    record.kept_size = record.size = (uint32_t)size;
    return append(capture, &record, offsetof(struct record, frame) + (size_t)size);
}

static void on_readable(uv_poll_t *poll, int status, int events)
{
    for (int frames = 0; frames < FRAMES_PER_TURN && take_frame(poll->data); frames++)
        continue;
}

bool capture_start(struct capture *capture, uv_loop_t *loop, const struct lab *lab, int32_t node)
{
    if (!fabric_enter(&lab->fabric, node, capture->failure))
        return false;
    capture->socket = socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, htons(ETH_P_ALL));
    if (capture->socket < 0 || uv_poll_init(loop, &capture->poll, capture->socket) < 0)
        return FAIL(capture->failure, "--pcap needs a packet socket: %s", strerror(errno));
    setsockopt(capture->socket, SOL_SOCKET, SO_RCVBUF, &(int){SOCKET_BUFFER_BYTES}, sizeof(int));
    /* The first question for a frame's time makes the kernel note them. */
    ioctl(capture->socket, SIOCGSTAMP, &(struct timeval){0});
    capture->poll.data = capture;
    uv_poll_start(&capture->poll, UV_READABLE, on_readable);
    return append(capture, &file_header, sizeof file_header);
}

int64_t capture_finish(struct capture *capture)
{
    struct tpacket_stats statistics = {0};

    if (!capture->poll.data)
        return 0;
    for (int frames = 0; frames < FRAMES_AT_THE_END && take_frame(capture); frames++)
        continue;
    getsockopt(capture->socket, SOL_PACKET, PACKET_STATISTICS, &statistics, &(socklen_t){sizeof statistics});
    return statistics.tp_drops;
}
