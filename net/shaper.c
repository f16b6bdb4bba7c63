#include "net/shaper.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 42 }; /* Ethernet, IPv4 and UDP, which netem counts towards a rate */

static int64_t arrival_time(struct shaper *shaper, const struct link_model *model, int64_t sent_us,
                            size_t size)
{
    int64_t delay_us = model->delay_us;

    /* As in netem, a datagram is reordered by skipping the queue. */
    if (random_chance(&shaper->random, model->reorder))
        return sent_us;
    if (model->jitter_us)
        delay_us =
            most(0, delay_us - model->jitter_us + random_below(&shaper->random, 2 * model->jitter_us + 1));
    if (!model->rate_bps)
        return sent_us + delay_us;
    shaper->busy_until_ns =
        most(shaper->busy_until_ns, (sent_us + delay_us) * 1000) +
        (int64_t)(size + (shaper->sees_frames ? 0 : HEADER_BYTES)) * 8 * 1000000000 / model->rate_bps;
    return shaper->busy_until_ns / 1000;
}

/* As in netem, the limit also counts the datagrams that only wait out their delay. */
static bool is_full(struct shaper *shaper, const struct link_model *model, int64_t now_us)
{
    if (!shaper->held) {
        if (!model->limit)
            return false;
        shaper->held = allocate(1, sizeof *shaper->held);
    }
    while (delay_line_next(shaper->held) <= now_us)
        free(delay_line_take(shaper->held));
    return model->limit && shaper->held->heap.count >= (size_t)model->limit;
}

int shaper_pass(struct shaper *shaper, const struct link_model *model, const struct datagram *label,
                const void *bytes, struct datagram *copies[2])
{
    int count = 1 + random_chance(&shaper->random, model->duplicate), kept = 0;

    while (count--) {
        if (random_chance(&shaper->random, model->loss) || is_full(shaper, model, label->sent_us))
            continue;

        struct datagram *copy = copies[kept++] = reallocate(NULL, 1, sizeof *copy + label->size);

        *copy = *label;
        memcpy(copy->bytes, bytes, label->size);
        copy->due_us += arrival_time(shaper, model, label->sent_us, label->size);
        if (model->limit)
            delay_line_add(shaper->held, duplicate(copy, 1, sizeof *copy));
        if (label->size && random_chance(&shaper->random, model->corrupt)) {
            int64_t bit = random_below(&shaper->random, 8 * (int64_t)label->size);

            copy->bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
    }
    return kept;
}

void shaper_free(struct shaper *shaper)
{
    if (shaper->held)
        delay_line_free(shaper->held);
    free(shaper->held);
    shaper->held = NULL;
}

static bool precedes(const struct datagram *a, const struct datagram *b)
{
    return a->due_us != b->due_us ? a->due_us < b->due_us : a->order < b->order;
}

void delay_line_add(struct delay_line *line, struct datagram *datagram)
{
    size_t at = line->heap.count;

    datagram->order = line->added++;
    PUSH(line->heap, datagram);
    for (; at && precedes(datagram, line->heap.at[(at - 1) / 2]); at = (at - 1) / 2)
        line->heap.at[at] = line->heap.at[(at - 1) / 2];
    line->heap.at[at] = datagram;
}

int64_t delay_line_next(const struct delay_line *line)
{
    return line->heap.count ? line->heap.at[0]->due_us : NEVER;
}

struct datagram *delay_line_take(struct delay_line *line)
{
    struct datagram **heap = line->heap.at, *first = heap[0], *last = heap[--line->heap.count];
    size_t at = 0;

    for (size_t child; (child = 2 * at + 1) < line->heap.count; at = child) {
        child += child + 1 < line->heap.count && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

void delay_line_free(struct delay_line *line)
{
    for (size_t i = 0; i < line->heap.count; i++)
        free(line->heap.at[i]);
    free(line->heap.at);
    *line = (struct delay_line){0};
}
