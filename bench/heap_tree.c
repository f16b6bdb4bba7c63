/* The floor for a simulator: the spanning tree as a bare loop on a binary heap, on a square torus that is not
 * stored. Prints the count of messages. */
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/numbers.h"

struct search {
    int64_t time_us;
    int to, from;
};

static VECTOR(struct search) heap;

static void add(struct search search)
{
    size_t at = heap.count;

    PUSH(heap, search);
    for (; at && search.time_us < heap.at[(at - 1) / 2].time_us; at = (at - 1) / 2)
        heap.at[at] = heap.at[(at - 1) / 2];
    heap.at[at] = search;
}

static struct search take(void)
{
    struct search first = heap.at[0], last = heap.at[--heap.count];
    size_t at = 0;

    for (size_t child; (child = 2 * at + 1) < heap.count; at = child) {
        child += child + 1 < heap.count && heap.at[child + 1].time_us < heap.at[child].time_us;
        if (last.time_us <= heap.at[child].time_us)
            break;
        heap.at[at] = heap.at[child];
    }
    heap.at[at] = last;
    return first;
}

int main(int argc, char **argv)
{
    int side = (int)most(3, argc > 1 ? strtol(argv[1], NULL, 10) : 0);
    bool *reached = allocate((size_t)side * (size_t)side, sizeof *reached);
    long messages = 0;

    for (add((struct search){0, 0, -1}); heap.count;) {
        struct search search = take();
        int row = search.to / side, column = search.to % side;
        const int neighbours[] = {(row + 1) % side * side + column, (row + side - 1) % side * side + column,
                                  row * side + (column + 1) % side, row * side + (column + side - 1) % side};

        for (int i = 0; i < 4 && !reached[search.to]; i++)
            if (neighbours[i] != search.from && ++messages)
                add((struct search){search.time_us + 5000 +
                                        (int64_t)(mix((uint64_t)least(search.to, neighbours[i]),
                                                      (uint64_t)most(search.to, neighbours[i])) %
                                                  45000),
                                    neighbours[i], search.to});
        reached[search.to] = true;
    }
    printf("%ld\n", messages);
    free(reached);
    return 0;
}
