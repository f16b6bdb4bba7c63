/* Small arithmetic, seeded random numbers, and the host's monotonic clock. */
#ifndef BASE_NUMBERS_H
#define BASE_NUMBERS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define NEVER INT64_MAX
#define MILLISECOND INT64_C(1000)
#define SECOND INT64_C(1000000)

static inline int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t most(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* For qsort(). */
static inline int compare_int64(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;

    return (a > b) - (a < b);
}

static inline int64_t monotonic_us(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

/* Each use of the seed has a stream of its own, so that drawing more for one changes no other. */
enum stream {
    STREAM_GRAPH,
    STREAM_DELAYS,
    STREAM_UIDS,
    STREAM_INPUTS,
    STREAM_SHAPER,
    STREAM_NODE,
    STREAM_LIES,
    STREAM_NEMESIS,
    STREAM_WEIGHTS
};

/* SplitMix64, by Steele, Lea and Flood. */
struct random {
    uint64_t state;
};

static inline uint64_t random_next(struct random *random)
{
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);

    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static inline uint64_t mix(uint64_t a, uint64_t b)
{
    struct random first = {a}, second = {random_next(&first) ^ b};

    return random_next(&second);
}

static inline struct random random_stream(uint64_t seed, enum stream stream, uint64_t index)
{
    return (struct random){mix(mix(seed, stream), index)};
}

static inline int64_t random_below(struct random *random, int64_t bound)
{
    return (int64_t)(random_next(random) % (uint64_t)bound);
}

static inline double random_fraction(struct random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

/* With a mean of 1. */
static inline double random_exponential(struct random *random)
{
    return -log(1 - random_fraction(random));
}

static inline bool random_chance(struct random *random, double probability)
{
    return probability > 0 && random_fraction(random) < probability;
}

#endif
