/* Topologies in files: reading what other tools wrote, and writing what they read. docs/topologies.md lists
 * the formats and their attributes. */
#ifndef TOPOLOGY_FORMATS_FORMATS_H
#define TOPOLOGY_FORMATS_FORMATS_H

#include <stdio.h>

#include "topology/link.h"

enum { TOPOLOGY_FILE_LIMIT = 256 << 20, TOPOLOGY_NESTING_LIMIT = 64 };

enum format {
    FORMAT_EDGES,
    FORMAT_CSV,
    FORMAT_DOT,
    FORMAT_GML,
    FORMAT_GRAPHML,
    FORMAT_JSON,
    FORMATS_WRITTEN, /* the rest are only read */
    FORMAT_MATRIX = FORMATS_WRITTEN,
    FORMAT_COUNTED,
    FORMAT_NODES_FIRST,
    FORMAT_ADJACENCY,
    FORMAT_PAJEK,
    FORMAT_MATRIX_MARKET,
    FORMAT_DIMACS,
    FORMAT_UNKNOWN
};

extern const char *const format_names[]; /* up to NULL */

enum format format_of_path(const char *path);

/* What a file says of its links, to be applied once they have their defaults. */
struct link_detail {
    struct link link;
    struct link_patch out, back;
    double weight; /* or NaN */
};

/* Fill in the first part. */
struct reading {
    enum format format;        /* FORMAT_UNKNOWN leaves it to the file's name and content */
    bool directed, undirected; /* whatever the file says */
    bool weight_is_delay;
    bool needs_weights; /* the run's problem is set by the file's weights */

    VECTOR(struct link_detail) details; /* the caller's to free */
    bool listed_one_way;
    char remarks[512];   /* on how the file was read, where that may be a surprise; or empty */
    char ignored[256];   /* a list of what the file says in vain, or empty */
    char misplaced[384]; /* why the nodes' coordinates are no degrees, or empty */
};

/* Fills in an empty topology, and finishes it. `bytes` end with a zero. `name` hints at the format, and
 * begins any failure. */
bool topology_read(struct topology *topology, struct reading *reading, const char *name, const char *bytes,
                   size_t size, struct failure *failure);
/* Gives the links their settings and weights. Of parallel links, the first counts, but where weights are
 * needed, the lightest weight. Returns how many links got no delay. */
size_t reading_apply(struct reading *reading, struct topology *topology, struct link_table *links);
/* Adds to the remarks, unless they already say so. */
void reading_remark(struct reading *reading, const char *format, ...) PRINTF(2);

void topology_write(const struct topology *topology, const struct link_table *links, enum format format,
                    FILE *file);
/* A node's name in DOT, with its quotes. */
const char *dot_identifier(const struct topology *topology, int32_t node, struct arena *arena);

#endif
