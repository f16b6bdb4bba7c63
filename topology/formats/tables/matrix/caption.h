/* What the titles, the comments and the corner of a matrix say of its numbers. */
#ifndef TOPOLOGY_FORMATS_TABLES_MATRIX_CAPTION_H
#define TOPOLOGY_FORMATS_TABLES_MATRIX_CAPTION_H

#include <stdbool.h>

struct caption {
    const char *time_unit; /* or NULL */
    bool names_delays;
    const char *other_quantity; /* such as "bandwidth", or NULL */
};

/* Adds what one line or cell says to a caption that starts as zeros. */
void caption_read(struct caption *caption, const char *text);
bool caption_rules_out_delays(const struct caption *caption);

#endif
