#include "views/sweep/plot/axes/scale.h"

#include <math.h>
#include <stdio.h>

#define FLOOR_HEIGHT 0.12
#define MOST_STRETCH 1.6
#define ROUNDING 1e-9

void extent_include(struct extent *extent, double value)
{
    extent->least = extent->count ? fmin(extent->least, value) : value;
    extent->most = extent->count++ ? fmax(extent->most, value) : value;
    if (value > 0 && (extent->least_positive == 0 || value < extent->least_positive))
        extent->least_positive = value;
    extent->has_fractions |= value != floor(value);
}

bool extent_has_room(const struct extent *extent, double value, bool is_log)
{
    double bottom = fmin(0, extent->least);

    if (is_log && extent->most > 0)
        return value <=
               extent->least_positive * pow(fmax(2, extent->most / extent->least_positive), MOST_STRETCH);
    return value - bottom <= MOST_STRETCH * (extent->most - bottom);
}

struct shown show_amount(double value)
{
    struct shown shown;

    if (fabs(value) >= 1000 && fabs(value) < 1e12)
        return show_number(llround(value));
    snprintf(shown.text, sizeof shown.text, "%.4g", value == 0 ? 0 : value);
    return shown;
}

static void add_tick(struct scale *scale, double value)
{
    if (scale->tick_count < MOST_TICKS)
        scale->ticks[scale->tick_count++] = (struct tick){value, show_amount(value)};
}

/* The round numbers …, 0.5, 1, 2, 5, 10, … in order, with 1 as number 0. */
static double round_number(int index)
{
    int decade = (int)floor(index / 3.0);

    return (double[]){1, 2, 5}[index - 3 * decade] * pow(10, decade);
}

static int first_round_number_from(double value)
{
    int index = 3 * (int)floor(log10(value));

    while (round_number(index) < value * (1 - ROUNDING))
        index++;
    return index;
}

static struct scale fit_linear(const struct extent *extent)
{
    double low = fmin(0, extent->least), high = extent->most > 0 ? extent->most : low < 0 ? 0 : 1;
    double step =
        round_number(first_round_number_from(fmax(high / 6 - low / 6, extent->has_fractions ? 1e-300 : 1)));
    int first = (int)floor(low / step + ROUNDING), last = (int)ceil(high / step - ROUNDING);
    struct scale scale = {.low = first * step, .high = (last > first ? last : first + 1) * step};

    for (int i = first; i <= last; i++)
        add_tick(&scale, i * step);
    return scale;
}

static void add_ticks_between(struct scale *scale, double low, double high)
{
    double step = round_number(first_round_number_from((high - low) / 5));

    for (long i = lround(low / step) + 1; i < lround(high / step); i++)
        add_tick(scale, (double)i * step);
}

/* A short axis has a tick at every round number, and a long one at powers of ten. */
static struct scale fit_logarithmic(const struct extent *extent)
{
    int first = first_round_number_from(extent->least_positive), last = first_round_number_from(extent->most),
        stride = 1;
    struct scale scale = {.is_log = true, .has_floor = extent->least <= 0};

    if (first == last || round_number(first) > extent->least_positive)
        first--;
    if (last - first > 8) {
        stride = 3 * (int)ceil((last - first) / 21.0);
        first = stride * (int)floor((double)first / stride);
        last = stride * (int)ceil((double)last / stride);
    }
    if (scale.has_floor)
        scale.ticks[scale.tick_count++] =
            (struct tick){0, extent->least < 0 ? (struct shown){"≤ 0"} : (struct shown){"0"}};
    for (int index = first; index <= last; index += stride)
        add_tick(&scale, round_number(index));
    if (last == first + 1)
        add_ticks_between(&scale, round_number(first), round_number(last));
    scale.low = log10(round_number(first));
    scale.high = log10(round_number(last));
    return scale;
}

struct scale scale_fit(const struct extent *extent, bool is_log)
{
    return is_log && extent->most > 0 ? fit_logarithmic(extent) : fit_linear(extent);
}

struct scale scale_of_shares(void)
{
    return (struct scale){
        .high = 1,
        .ticks = {{0, {"0%"}}, {0.25, {"25%"}}, {0.5, {"50%"}}, {0.75, {"75%"}}, {1, {"100%"}}},
        .tick_count = 5};
}

double scale_height(const struct scale *scale, double value)
{
    double floor_height = scale->has_floor ? FLOOR_HEIGHT : 0;

    if (scale->is_log && value <= 0)
        return 0;
    return floor_height + (1 - floor_height) * ((scale->is_log ? log10(value) : value) - scale->low) /
                              (scale->high - scale->low);
}
