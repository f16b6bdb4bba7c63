/* Which format a file is in. */
#ifndef TOPOLOGY_FORMATS_RECOGNIZE_H
#define TOPOLOGY_FORMATS_RECOGNIZE_H

#include "topology/formats/formats.h"

/* FORMAT_EDGES stands for any table, whose shape only its rows can tell. */
enum format recognize_format(const char *path, const char *text);
/* The name of a format that is not read, and that might pass for a table; or NULL. */
const char *recognize_foreign_format(const char *path, const char *text);
/* It is false. */
bool refuse_foreign_format(const char *name, struct failure *failure);

/* Its ending promises a link on each row, as .csv and .txt do not. */
bool is_named_an_edge_list(const char *path);

#endif
