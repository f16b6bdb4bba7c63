/* The space-time diagram of a run, as a figure for slides and exams. */
#ifndef VIEWS_DIAGRAM_DIAGRAM_H
#define VIEWS_DIAGRAM_DIAGRAM_H

#include "views/diagram/timeline.h"

/* A blank one has every event and message in the same place, but no headline, values, snapshot or witnesses.
 */
void diagram_write(const struct timeline *timeline, bool blank, FILE *file);

#endif
