/* A topology as a file tells it, whatever the format. A reader notes the attributes of a node or a link as
 * text, and then ends it. Of two attributes with one name, the first counts. */
#ifndef NET_FILES_SKETCH_H
#define NET_FILES_SKETCH_H

#include "net/files/formats.h"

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

struct sketch {
    struct topology graph; /* its names are the file's ids */
    VECTOR(struct sketch_node) nodes;
    struct reading *reading;
    int line;      /* that the reader has reached, or 0 */
    bool is_table; /* whose every column is meant to matter */
    bool has_decimal_commas, may_have_thousands;

    VECTOR(struct attribute) attributes;
    struct arena arena; /* until the node or the link ends */
};

void sketch_note(struct sketch *sketch, const char *key, const char *value);
/* The first one counts. */
void sketch_warn(struct sketch *sketch, const char *format, ...) PRINTF(2);
/* The node needs an `id`, and the link a `source` and a `target`. */
bool sketch_end_node(struct sketch *sketch, struct failure *failure);
bool sketch_end_link(struct sketch *sketch, struct failure *failure);
/* For a format that declares its nodes. */
bool sketch_check_declared(struct sketch *sketch, struct failure *failure);
/* Whether a column of this name says something of a link. */
bool sketch_knows(const char *key);

void sketch_finish(struct sketch *sketch, struct topology *topology);
void sketch_free(struct sketch *sketch);

/* The readers. Text ends with a zero, holds no other, and may be cut up. */
bool read_edge_list(struct sketch *sketch, char *text, struct failure *failure);
bool read_dot(struct sketch *sketch, const char *text, struct failure *failure);
bool read_gml(struct sketch *sketch, char *text, struct failure *failure);
bool read_graphml(struct sketch *sketch, const char *bytes, size_t size, struct failure *failure);
bool read_node_link(struct sketch *sketch, const char *text, struct failure *failure);

#endif
