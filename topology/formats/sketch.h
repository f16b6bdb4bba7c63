/* A topology as a file tells it, whatever the format. A reader notes the attributes of a node or a link as
 * text, and then ends it. Of two attributes with one name, the first counts. */
#ifndef TOPOLOGY_FORMATS_SKETCH_H
#define TOPOLOGY_FORMATS_SKETCH_H

#include "topology/formats/formats.h"

struct sketch_node {
    char *label;
    struct place place;
    bool declared;
    int line; /* of its first mention */
};

struct attribute {
    const char *key;
    char *value;
};

enum way { AS_THE_GRAPH, ONE_WAY, BOTH_WAYS };

struct sketch {
    struct topology graph; /* its names are the file's ids */
    VECTOR(struct sketch_node) nodes;
    VECTOR(unsigned char) ways; /* of each link */
    struct reading *reading;
    const char *file_name;
    size_t file_size;
    int line; /* that the reader has reached, or 0 */
    bool has_decimal_commas, may_have_thousands;
    bool has_weights;  /* under that name */
    char stand_in[64]; /* until then, the attribute that serves for them, or empty */

    /* Of the node or the link that is being read. */
    VECTOR(struct attribute) attributes;
    enum way way;
    struct arena arena;
};

void sketch_note(struct sketch *sketch, const char *key, const char *value);
/* The node needs an `id`, and the link a `source` and a `target`. */
bool sketch_end_node(struct sketch *sketch, struct failure *failure);
bool sketch_end_link(struct sketch *sketch, struct failure *failure);
/* For a format that declares its nodes. */
bool sketch_check_declared(struct sketch *sketch, struct failure *failure);

/* For a format that counts its nodes: adds those from `first` on, with their numbers for ids. */
bool sketch_number_nodes(struct sketch *sketch, int64_t first, int64_t count, struct failure *failure);
/* Notes one of them, where they begin with 1. */
bool sketch_note_number(struct sketch *sketch, const char *key, const char *number, struct failure *failure);

void sketch_finish(struct sketch *sketch, struct topology *topology);
void sketch_free(struct sketch *sketch);

/* The readers. Text ends with a zero, and holds no other. */
bool read_table(struct sketch *sketch, const char *text, enum format format, struct failure *failure);
bool read_pajek(struct sketch *sketch, const char *text, struct failure *failure);
bool read_matrix_market(struct sketch *sketch, const char *text, struct failure *failure);
bool read_dimacs(struct sketch *sketch, const char *text, struct failure *failure);
bool read_dot(struct sketch *sketch, const char *text, struct failure *failure);
bool read_gml(struct sketch *sketch, const char *text, struct failure *failure);
bool read_graphml(struct sketch *sketch, const char *bytes, size_t size, struct failure *failure);
bool read_node_link(struct sketch *sketch, const char *text, struct failure *failure);

#endif
