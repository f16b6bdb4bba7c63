/* Self-contained HTML pages. Their markup, style and scripts are the files beside this one, embedded when the
 * program is built. Data goes in as JSON, and the scripts show it only as text. */
#ifndef VIEWS_PAGE_PAGE_H
#define VIEWS_PAGE_PAGE_H

#include "views/pictures/scene.h"

enum { PAGE_EVENT_LIMIT = 250000 };

/* Plays the rest of the trace into the scene, and writes the page that plays it too. */
bool page_write_run(struct trace *trace, struct scene *scene, FILE *file, struct failure *failure);
/* The same, but writes only the JSON that such a page holds. Its layout may be left null. */
bool page_write_data(struct trace *trace, struct scene *scene, bool with_layout, FILE *file,
                     struct failure *failure);
/* The studio, which asks its server for such data. */
void page_write_studio(FILE *file);
/* The timelines of checked histories. */
void page_write_histories(const json_t *histories, FILE *file);

#endif
