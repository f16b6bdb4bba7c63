/* All that one end of a channel knows. Only this folder looks inside. */
#ifndef CHANNEL_STATE_H
#define CHANNEL_STATE_H

#include "channel/receiver.h"
#include "channel/sender.h"

struct channel {
    struct channel_options options;
    struct sender sender;
    struct receiver receiver;
    struct channel_counts counts;
    struct channel_contents latest_output;
    uint64_t stranger; /* an incarnation that does not know ours, and is owed a greeting */
    int64_t call_us;   /* when a wary end next calls for its peer */
    int calls;
    uint64_t progress; /* the bytes acknowledged by `progress_us` */
    int64_t progress_us, narrow_until_us;
    bool closed, peer_restarted;
};

#endif
