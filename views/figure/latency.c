#include "views/figure/latency.h"

#include <stdlib.h>

#include "views/figure/sheet.h"

enum { WIDTH = 800, HEIGHT = 300, LEFT = 70, CELL = 3, TIME_TICKS = 5, FAULTS_NAMED = 12 };

struct axes {
    int64_t end_us;
    int lowest, highest; /* powers of ten, of microseconds */
};

static const struct font small = {12, FAINT};

static struct axes fit_axes(const struct history_span *requests, size_t count)
{
    struct axes axes = {1, 2, 3};

    for (size_t i = 0; i < count; i++) {
        axes.end_us = most(axes.end_us, requests[i].invoked_us);
        axes.highest = (int)most(axes.highest, (int64_t)ceil(log10((double)most(requests[i].length_us, 1))));
    }

    int64_t unit_us = (int64_t)pow(10, floor(log10((double)axes.end_us)));

    axes.end_us = (axes.end_us + unit_us - 1) / unit_us * unit_us;
    return axes;
}

/* What is quicker than the axis begins lies on it. */
static struct point locate(const struct axes *axes, int64_t time_us, int64_t length_us)
{
    double height =
        fmax(0, log10((double)most(length_us, 1)) - axes->lowest) / (axes->highest - axes->lowest);

    return (struct point){WIDTH * (double)time_us / (double)axes->end_us, HEIGHT * (1 - height)};
}

static void draw_axes(struct sheet *sheet, const struct axes *axes)
{
    for (int power = axes->lowest; power <= axes->highest; power++) {
        int64_t length_us = llround(pow(10, power));
        struct point at = locate(axes, 0, length_us);

        sheet_line(sheet, "grid", at, (struct point){WIDTH, at.y}, (struct pen){LINK_COLOUR, 0.5});
        sheet_write_text(sheet, "tick", (struct point){-8, at.y}, "end", small,
                         show_duration(length_us).text);
    }
    for (int tick = 0; tick <= TIME_TICKS; tick++)
        sheet_text(sheet, "tick", (struct point){(double)WIDTH * tick / TIME_TICKS, HEIGHT + 16}, small,
                   show_duration(axes->end_us * tick / TIME_TICKS).text);
}

static void draw_faults(struct sheet *sheet, const struct axes *axes, const struct setup *setup)
{
    struct pen pen = {GOLD, 1, "4 3"};

    for (size_t i = 0; i < setup->faults.count && setup->faults.at[i].time_us <= axes->end_us; i++) {
        const struct fault *fault = &setup->faults.at[i];
        struct point foot = locate(axes, fault->time_us, 0);

        sheet_line(sheet, "fault", (struct point){foot.x, 0}, foot, pen);
        if (i < FAULTS_NAMED)
            sheet_add_key(sheet, (struct key){KEY_LINE, pen, .begins_row = !i}, "%s",
                          font_tame(&sheet->arena, fault->text));
    }
}

/* Dots that would cover one another are drawn once, so that a long run makes no huge file. */
static void draw_requests(struct sheet *sheet, const struct axes *axes, const struct history_span *requests,
                          size_t count, enum history_type outcome, const char *colour)
{
    bool(*is_drawn)[HEIGHT / CELL + 1] = allocate(WIDTH / CELL + 1, sizeof *is_drawn);
    int64_t total = 0;

    for (size_t i = 0; i < count; i++) {
        if (requests[i].outcome != outcome)
            continue;

        struct point at = locate(axes, requests[i].invoked_us, requests[i].length_us);
        bool *cell = &is_drawn[(int)at.x / CELL][(int)at.y / CELL];

        if (!*cell)
            sheet_disc(sheet, history_type_names[outcome], at, 2, (struct pen){colour, 0}, colour, NULL);
        *cell = true;
        total++;
    }
    sheet_add_key(sheet, (struct key){KEY_DISC, {colour, 0}, colour}, "%s: %s", history_type_names[outcome],
                  show_number(total).text);
    free(is_drawn);
}

void latency_write(const struct setup *setup, const struct history_span *requests, size_t count, FILE *file)
{
    struct axes axes = fit_axes(requests, count);
    struct sheet sheet;

    sheet_init(&sheet);
    draw_axes(&sheet, &axes);
    draw_requests(&sheet, &axes, requests, count, HISTORY_OK, TREE_COLOUR);
    draw_requests(&sheet, &axes, requests, count, HISTORY_FAIL, WRONG);
    draw_requests(&sheet, &axes, requests, count, HISTORY_UNKNOWN, INK);
    draw_faults(&sheet, &axes, setup);
    sheet_finish(&sheet, (struct box){-LEFT, -8, WIDTH + 24, HEIGHT + 24},
                 arena_format(&sheet.arena, "%s: the latency of each request, by when it was made",
                              setup->algorithm->name),
                 NULL, file);
}
