/* Writes the frames on a node's links to a file in the pcap format, for tcpdump or Wireshark to read. */
#ifndef NETNS_LAB_CAPTURE_H
#define NETNS_LAB_CAPTURE_H

#include <uv.h>

#include "netns/lab/lab.h"

/* Fill in the first part. */
struct capture {
    const char *path;
    int file;                /* empty, and open for writing */
    struct failure *failure; /* is set if it cannot start, or later cannot write */

    int socket;
    uv_poll_t poll;
};

bool capture_start(struct capture *capture, uv_loop_t *loop, const struct lab *lab, int32_t node);
/* Writes what still waits. Returns how many frames came too fast to be kept. */
int64_t capture_finish(struct capture *capture);

#endif
