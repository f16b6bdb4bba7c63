/* Quantities as users type and read them. Units may be in any letter case, and after a space. */
#ifndef BASE_UNITS_H
#define BASE_UNITS_H

#include <stdint.h>

#include "base/failure.h"

bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *value, struct failure *failure);
bool parse_real(const char *text, double *value, struct failure *failure);
bool parse_duration(const char *text, int64_t *duration_us, struct failure *failure);
bool parse_signed_duration(const char *text, int64_t *duration_us, struct failure *failure);
bool parse_percentage(const char *text, double *probability, struct failure *failure);
bool parse_rate(const char *text, int64_t *bits_per_second, struct failure *failure);
bool parse_drift(const char *text, double *ppm, struct failure *failure);

/* Text by value, for use within one expression: printf("%s", show_duration(delay_us).text). */
struct shown {
    char text[64];
};

struct shown show_duration(int64_t duration_us);          /* "12.5 ms": rounded, for reading */
struct shown spell_duration(int64_t duration_us);         /* "12.503ms": exact, for typing */
struct shown show_number(int64_t number);                 /* "48,211" */
struct shown show_count(int64_t count, const char *noun); /* "1 hop", "2 hops" */

#endif
