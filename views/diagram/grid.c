#include "views/diagram/grid.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "views/figure/sheet.h"

enum {
    WIDTH = 1100, /* that suits a slide, */
    HEIGHT = 520, /* with the headline and the legend */
    LOWEST_ROW = 26,
    HIGHEST_ROW = 140,
    APART = 10, /* two events of a node, or an event and a fault */
    CLOSE = 2,  /* the same, in a dense diagram */
    SLANT = 14, /* the least way that a message goes to the right */
    LEAD = 16,  /* of a node's line, before time begins */
    TAIL = 36,
};

struct words grid_words(const struct grid *grid, const struct moment *moment)
{
    struct words words = {0};
    int count = 0;

    if (moment->witness)
        words.lines[count++] = moment->witness;
    for (int i = 0; grid->detail >= DETAIL_NOTES && i < least(moment->note_count, MOST_NOTES); i++)
        words.lines[count++] =
            moment->note_count > MOST_NOTES && i == MOST_NOTES - 1 ? "and more" : moment->notes[i];
    if (grid->detail >= DETAIL_CHANGES && moment->kind == MOMENT_STEP && !moment->note_count)
        words.lines[count] = moment->text;
    return words;
}

static struct point extent_of(const struct grid *grid, const struct moment *moment)
{
    return label_extent((struct font){NOTE_SIZE}, grid_words(grid, moment).lines);
}

/* A side comes where its first node would. */
static int32_t first_on_side(const int32_t *sides, int32_t node)
{
    int32_t first = 0;

    while (sides[first] != sides[node])
        first++;
    return first;
}

static int compare_nodes(const void *left, const void *right, void *context)
{
    const struct grid *grid = context;
    int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;

    for (size_t i = 0; i < grid->timeline->partitions.count; i++) {
        const int32_t *sides = grid->timeline->partitions.at[i].sides;

        if (sides[a] != sides[b])
            return first_on_side(sides, a) - first_on_side(sides, b);
    }
    return a - b;
}

static void make_rows(struct grid *grid, struct arena *arena)
{
    const struct timeline *timeline = grid->timeline;
    int32_t count = timeline->scene->topology.node_count;

    grid->rows = arena_allocate(arena, (size_t)count, sizeof *grid->rows);
    grid->nodes = arena_allocate(arena, (size_t)count, sizeof *grid->nodes);
    for (int32_t node = 0; node < count; node++)
        grid->nodes[node] = node;
    qsort_r(grid->nodes, (size_t)count, sizeof *grid->nodes, compare_nodes, grid);
    for (int32_t row = 0; row < count; row++)
        grid->rows[grid->nodes[row]] = row;
    grid->row_height = fmax(LOWEST_ROW, fmin(HIGHEST_ROW, (double)HEIGHT / count));
    for (size_t i = 0; i < timeline->moments.count; i++)
        grid->row_height = fmax(grid->row_height, extent_of(grid, &timeline->moments.at[i]).y + LOWEST_ROW);
}

static int64_t busy_time(const struct column *column, int64_t from_us, int64_t until_us)
{
    return most(0, least(column->busy_until_us, until_us) - from_us);
}

/* Of some time that leads up to the column. */
static double width_of_time(const struct grid *grid, const struct column *column, int64_t from_us,
                            int64_t until_us)
{
    int64_t busy_us = busy_time(column, from_us, until_us);

    return grid->scale * ((double)busy_us + grid->idle_weight * (double)(until_us - from_us - busy_us));
}

/* Idle time gets no more room than half of what the rest has. Returns the run's duration, so weighted. */
static double weigh_time(struct grid *grid)
{
    const struct timeline *timeline = grid->timeline;
    const struct moment *moments = timeline->moments.at;
    int64_t now_us = 0, busy_us = 0, until_us = 0;

    for (size_t i = 0, next = 0; i < timeline->moments.count; i++) {
        grid->columns[i].busy_until_us = until_us;
        busy_us += busy_time(&grid->columns[i], now_us, moments[i].time_us);
        now_us = moments[i].time_us;
        for (; next < timeline->arrows.count && (size_t)timeline->arrows.at[next].sent <= i; next++) {
            const struct arrow *arrow = &timeline->arrows.at[next];

            if (!arrow->is_hidden)
                until_us = most(until_us, arrow_arrives(arrow) ? moments[arrow->ended].time_us
                                                               : now_us + arrow->delay_us);
        }
    }

    double busy = (double)busy_us, idle = (double)(now_us - busy_us);

    grid->idle_weight = timeline->has_time && busy > 0 && idle > 2 * busy ? busy / 2 / idle : 1;
    return fmax(1, busy + grid->idle_weight * idle);
}

/* How far right a node's line is taken. */
struct taken {
    double by_events, by_labels;
};

static double place_on_line(const struct grid *grid, const struct moment *moment, double x, double room,
                            struct taken *taken)
{
    const struct arrow *arrow = moment->received < 0 ? NULL : &grid->timeline->arrows.at[moment->received];
    double reach = room * extent_of(grid, moment).x / 2;

    x = fmax(x, taken->by_events);
    if (arrow && !arrow->is_hidden)
        x = fmax(x, grid->columns[arrow->sent].x + (grid->detail == DETAIL_DENSE ? CLOSE : SLANT));
    if (reach > 0) {
        x = fmax(x, taken->by_labels + reach);
        taken->by_labels = x + reach + 2;
    }
    if (moment->witness || moment->kind == MOMENT_CRASH)
        taken->by_events = x + APART;
    else if (moment->is_event)
        taken->by_events = x + (grid->detail == DETAIL_DENSE ? CLOSE : APART);
    return x;
}

static void make_columns(struct grid *grid, double room)
{
    const struct timeline *timeline = grid->timeline;
    int32_t nodes = timeline->scene->topology.node_count;
    struct taken *taken = allocate((size_t)nodes, sizeof *taken);
    double instant = 0, earliest = 0, furthest = 0;
    int64_t now_us = 0;

    for (int32_t node = 0; node < nodes; node++)
        taken[node].by_labels = -INFINITY;
    for (size_t i = 0; i < timeline->moments.count; i++) {
        const struct moment *moment = &timeline->moments.at[i];
        double x;

        if (moment->time_us > now_us)
            earliest = instant = furthest + width_of_time(grid, &grid->columns[i], now_us, moment->time_us);
        now_us = moment->time_us;
        if (moment->kind == MOMENT_FAULT) {
            x = fmax(earliest, furthest);
            for (int32_t node = 0; node < nodes; node++)
                x = fmax(x, taken[node].by_events);
            /* The axis marks a time where its first fault stands. */
            instant = i == 0 || timeline->moments.at[i - 1].time_us < now_us ? x : instant;
            earliest = x;
        } else {
            x = place_on_line(grid, moment, earliest, room, &taken[moment->node]);
        }
        grid->columns[i].x = x;
        grid->columns[i].instant = instant;
        furthest = fmax(furthest, x);
    }
    grid->is_stretched = grid->idle_weight < 1 || furthest > 1.03 * grid->scale * (double)now_us;
    grid->right = furthest + TAIL;
    free(taken);
}

void grid_make(struct grid *grid, const struct timeline *timeline, enum detail detail, double room,
               struct arena *arena)
{
    *grid = (struct grid){timeline, detail, .left = -LEAD};
    grid->columns = arena_allocate(arena, timeline->moments.count + 1, sizeof *grid->columns);
    make_rows(grid, arena);

    double duration_us = weigh_time(grid);

    /* The more that is stretched, the less room there is for the time between. */
    for (int tenths = 9; tenths >= 2 && (tenths == 9 || grid->right > WIDTH); tenths--) {
        grid->scale = WIDTH * tenths / 10.0 / duration_us;
        make_columns(grid, room);
    }
}

double grid_x_of_time(const struct grid *grid, int64_t time_us)
{
    const struct timeline *timeline = grid->timeline;

    for (size_t i = 0; i < timeline->moments.count; i++)
        if (timeline->moments.at[i].time_us >= time_us)
            return grid->columns[i].instant -
                   width_of_time(grid, &grid->columns[i], time_us, timeline->moments.at[i].time_us);
    return grid->right;
}

double grid_x(const struct grid *grid, int32_t moment)
{
    return (size_t)moment < grid->timeline->moments.count ? grid->columns[moment].x : grid->right;
}
