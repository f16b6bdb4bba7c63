#include "base/units.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"

#define LONGEST_US 1e13 /* some 115 days, so that sums of durations cannot overflow */

struct unit {
    const char *name;
    double factor;
};

static bool scale(const char *text, const struct unit *units, double *value)
{
    char *rest;
    double number = strtod(text, &rest);

    if (rest == text || !isfinite(number))
        return false;
    rest += strspn(rest, " ");
    *value = 0;
    if (number == 0 && !*rest)
        return true;
    for (const struct unit *unit = units; unit->name; unit++)
        if (strcasecmp(rest, unit->name) == 0) {
            *value = number * unit->factor;
            return true;
        }
    return false;
}

static bool is_bare_number(const char *text)
{
    return *text && !text[strspn(text, "0123456789.")];
}

bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *value, struct failure *failure)
{
    char *rest;

    errno = 0;
    *value = strtoll(text, &rest, 10);
    if (rest == text || rest[strspn(rest, " ")])
        return REFUSE(failure, "\"%s\" is no whole number", text);
    if (*value < low)
        return REFUSE(failure, "%s is too small; the least is %" PRId64, text, low);
    if (errno || *value > high)
        return REFUSE(failure, "%s is too large; the most is %" PRId64, text, high);
    return true;
}

bool parse_real(const char *text, double *value, struct failure *failure)
{
    static const struct unit units[] = {{"", 1}, {0}};

    return scale(text, units, value) || REFUSE(failure, "\"%s\" is no number", text);
}

bool parse_signed_duration(const char *text, int64_t *duration_us, struct failure *failure)
{
    static const struct unit units[] = {{"ns", 1e-3}, {"us", 1},     {"µs", 1},    {"usec", 1},
                                        {"ms", 1e3},  {"msec", 1e3}, {"s", 1e6},   {"sec", 1e6},
                                        {"m", 6e7},   {"min", 6e7},  {"h", 3.6e9}, {0}};
    double value;

    if (!scale(text, units, &value))
        return is_bare_number(text)
                   ? REFUSE(failure, "\"%s\" has no unit; write %sms or %ss", text, text, text)
                   : REFUSE(failure, "\"%s\" is no duration; write 250us, 10ms or 2s", text);
    if (fabs(value) > LONGEST_US)
        return REFUSE(failure, "%s is too long; the most is 100 days", text);
    *duration_us = llround(value);
    return true;
}

bool parse_duration(const char *text, int64_t *duration_us, struct failure *failure)
{
    return parse_signed_duration(text, duration_us, failure) &&
           (*duration_us >= 0 || REFUSE(failure, "%s is negative", text));
}

bool parse_percentage(const char *text, double *probability, struct failure *failure)
{
    static const struct unit units[] = {{"%", 1}, {0}};
    double percent;

    if (!scale(text, units, &percent))
        return REFUSE(failure, "\"%s\" is no percentage; write it with the sign, as in 5%%", text);
    if (percent < 0 || percent > 100)
        return REFUSE(failure, "%s is outside 0%% to 100%%", text);
    *probability = percent / 100;
    return true;
}

bool parse_rate(const char *text, int64_t *bits_per_second, struct failure *failure)
{
    static const struct unit units[] = {{"bit", 1}, {"kbit", 1e3}, {"mbit", 1e6}, {"gbit", 1e9}, {0}};
    double value;

    if (!scale(text, units, &value))
        return REFUSE(failure, "\"%s\" is no rate; write 500kbit, 10mbit or 1gbit", text);
    if (value != 0 && (value < 1e3 || value > 1e12))
        return REFUSE(failure, "%s is outside 1kbit to 1000gbit", text);
    *bits_per_second = llround(value);
    return true;
}

bool parse_drift(const char *text, double *ppm, struct failure *failure)
{
    static const struct unit units[] = {{"ppm", 1}, {"%", 1e4}, {0}};

    if (!scale(text, units, ppm))
        return REFUSE(failure, "\"%s\" is no drift; write 200ppm or -1%%", text);
    return fabs(*ppm) <= 5e5 || REFUSE(failure, "%s is outside -50%% to 50%%", text);
}

struct shown show_duration(int64_t duration_us)
{
    struct shown shown;
    double ms = (double)duration_us / MILLISECOND;

    if (fabs(ms) >= 1e7)
        snprintf(shown.text, sizeof shown.text, "%.0f s", ms / 1000);
    else if (fabs(ms) >= 9999.5)
        snprintf(shown.text, sizeof shown.text, "%.4g s", ms / 1000);
    else
        snprintf(shown.text, sizeof shown.text, fabs(ms) >= 100 ? "%.0f ms" : "%.3g ms", ms);
    return shown;
}

struct shown spell_duration(int64_t duration_us)
{
    struct shown shown;

    snprintf(shown.text, sizeof shown.text, "%.15gms", (double)duration_us / MILLISECOND);
    return shown;
}

struct shown show_number(int64_t number)
{
    struct shown shown = {0};
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, number), written = 0;

    for (int i = 0; i < length; i++) {
        if (i > (number < 0) && (length - i) % 3 == 0)
            shown.text[written++] = ',';
        shown.text[written++] = digits[i];
    }
    return shown;
}

struct shown show_count(int64_t count, const char *noun)
{
    struct shown shown;

    snprintf(shown.text, sizeof shown.text, "%.26s %s%s", show_number(count).text, noun,
             count == 1 ? "" : "s");
    return shown;
}
