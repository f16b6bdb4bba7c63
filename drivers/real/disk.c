#include "drivers/real/disk.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "engine/node/stable.h"

/* The lives share one offset, which stays at 0, so the lock covers the whole file. */
void disk_hold(struct disk *disk)
{
    while (lockf(disk->descriptor, F_LOCK, 0) < 0 && errno == EINTR)
        continue;
}

void disk_let_go(struct disk *disk)
{
    while (lockf(disk->descriptor, F_ULOCK, 0) < 0 && errno == EINTR)
        continue;
}

bool disk_load(struct disk *disk, const struct setup *setup, asynet_id node, void *state,
               struct failure *failure)
{
    char block[BUFSIZ];
    ssize_t size;

    while ((size = pread(disk->descriptor, block, sizeof block, (off_t)disk->saved.size)) > 0)
        msgpack_sbuffer_write(&disk->saved, block, (size_t)size);
    if (!size &&
        (!disk->saved.size || codec_decode_state(setup, node, state, disk->saved.data, disk->saved.size)))
        return true;
    return FAIL(failure, "node %s cannot read its stable fields: %s", NAME_OF(&setup->topology, node),
                size ? strerror(errno) : "their file is damaged");
}

static bool overwrite(int descriptor, const msgpack_sbuffer *bytes)
{
    for (size_t done = 0; done < bytes->size;) {
        ssize_t size = pwrite(descriptor, bytes->data + done, bytes->size - done, (off_t)done);

        if (size < 0)
            return false;
        done += (size_t)size;
    }
    return ftruncate(descriptor, (off_t)bytes->size) == 0;
}

bool disk_save(struct disk *disk, const struct setup *setup, asynet_id node, const void *state,
               struct failure *failure)
{
    void *remains = stable_remains(setup, node, state);
    msgpack_sbuffer before = disk->saved;

    codec_encode_state(setup, node, remains, &disk->next);
    value_free(setup->algorithm->state, remains, setup_extent_at(setup, node));
    if (disk->next.size == before.size && memcmp(disk->next.data, before.data, before.size) == 0)
        return true;
    disk->saved = disk->next;
    disk->next = before;
    return overwrite(disk->descriptor, &disk->saved) ||
           FAIL(failure, "node %s cannot store its stable fields: %s", NAME_OF(&setup->topology, node),
                strerror(errno));
}
