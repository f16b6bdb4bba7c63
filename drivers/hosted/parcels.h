/* Lines that are too long for a datagram of the raw channel. The sender and the receiver share this process,
 * so the line waits here, and a datagram with its head and its number meets the link's delay and loss in its
 * place. */
#ifndef DRIVERS_HOSTED_PARCELS_H
#define DRIVERS_HOSTED_PARCELS_H

#include <stdint.h>

#include "base/memory.h"

enum { PARCEL_HEAD_BYTES = 59000, PARCELS_LIMIT_BYTES = 1 << 30 };

/* It starts as zeros. */
struct parcels {
    VECTOR(char *) lines;
    size_t forgotten, bytes;
};

/* Copies the line, and returns its number, from 1. Past the limit, the oldest are forgotten. */
int64_t parcels_add(struct parcels *parcels, const char *line);
const char *parcels_find(const struct parcels *parcels, int64_t number); /* or NULL */
void parcels_free(struct parcels *parcels);

#endif
