/* Topologies in files: reading what other tools wrote, and writing what they read. docs/topologies.md lists
 * the formats and their attributes. */
#ifndef NET_FILES_FORMATS_H
#define NET_FILES_FORMATS_H

#include <stdio.h>

#include "net/link.h"

enum { TOPOLOGY_FILE_LIMIT = 256 << 20, TOPOLOGY_NESTING_LIMIT = 64 };

enum format { FORMAT_EDGES, FORMAT_CSV, FORMAT_DOT, FORMAT_GML, FORMAT_GRAPHML, FORMAT_JSON, FORMAT_UNKNOWN };
extern const char *const format_names[]; /* up to NULL */

enum format format_of_path(const char *path);

/* What a file says of its links, to be applied once they have their defaults. */
struct link_detail {
    struct link link;
    struct link_patch out, back;
};

/* Fill in the first part. */
struct reading {
    bool directed, undirected; /* whatever the file says */
    bool weight_is_delay;

    VECTOR(struct link_detail) details; /* the caller's to free */
    bool listed_one_way;
    char warning[256]; /* of something that may have been misread, or empty */
};

/* Fills in an empty topology, and finishes it. `bytes` end with a zero, and are cut up. `name` hints at the
 * format, and begins any failure. */
bool topology_read(struct topology *topology, struct reading *reading, const char *name, char *bytes,
                   size_t size, struct failure *failure);
/* Of parallel links, the first counts. */
void reading_apply(const struct reading *reading, const struct topology *topology, struct link_table *links);

void topology_write(const struct topology *topology, const struct link_table *links, enum format format,
                    FILE *file);
/* A node's name in DOT, with its quotes. */
const char *dot_identifier(const struct topology *topology, int32_t node, struct arena *arena);

#endif
