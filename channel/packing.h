/* A channel between two uses, in a tenth of the memory: for a caller that has millions.
 *
 * Only what differs from a `model` is kept. That is any channel that was never used, and the same for both
 * calls. */
#ifndef CHANNEL_PACKING_H
#define CHANNEL_PACKING_H

#include "channel/channel.h"

struct packed_channel; /* one block, for free() */

/* Each frees what it is given. A channel that holds much data stays as it is, and the result is NULL. */
struct packed_channel *channel_pack(struct channel *channel, const struct channel *model);
struct channel *channel_unpack(struct packed_channel *packed, const struct channel *model);

#endif
