/* Tables of fields: how an algorithm declares its state, messages, notes and settings.
 *
 * From such a table the runtime allocates, copies, hashes, encodes and displays the struct that it describes,
 * so every member of the struct needs a field. One without is copied and hashed as plain bytes, and never
 * shown. */
#ifndef ASYNET_FIELDS_H
#define ASYNET_FIELDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef int32_t asynet_id;   /* a node's position in the topology, from 0 */
typedef int32_t asynet_port; /* one of a node's neighbours, from 0, in the order of their ids */

#define ASYNET_NO_NODE ((asynet_id)-1)
#define ASYNET_NO_PORT ((asynet_port)-1)
#define ASYNET_NONE INT64_MAX /* no number yet; being the largest, it also serves as infinity */

/* A value starts as zero, unless its line says otherwise. */
enum asynet_type {
    ASYNET_INT,      /* a signed integer of any width */
    ASYNET_MAYBE,    /* int64_t; starts as ASYNET_NONE, which shows as null */
    ASYNET_BOOL,     /* bool; an array of them per port or per node shows as a set of names */
    ASYNET_ENUM,     /* an enum; shows as one of `.labels` */
    ASYNET_REAL,     /* double */
    ASYNET_DURATION, /* int64_t microseconds */
    ASYNET_PORT,     /* asynet_port; starts as ASYNET_NO_PORT; for state only, as ports are local */
    ASYNET_NODE,     /* asynet_id; starts as ASYNET_NO_NODE */
    ASYNET_TEXT,     /* char[N], holding UTF-8 up to a zero */
    ASYNET_BYTE,     /* char, in a list; as a setting, a text of any length or @FILE */
    ASYNET_STRUCT,   /* a struct, described by `.record` */
    ASYNET_WEIGHT,   /* double: of a link or a path; starts as INFINITY, which shows as null */
};

enum asynet_shape { ASYNET_ONE, ASYNET_EACH_PORT, ASYNET_EACH_NODE, ASYNET_MANY };

/* What pictures make of a field of the state. These can be combined. */
enum asynet_look {
    ASYNET_LOOK_PARENT = 1,  /* a port or a node: an arrow comes from it, and the arrows form a tree */
    ASYNET_LOOK_COLOUR = 2,  /* the node is coloured once this is true, or set, or past its first label */
    ASYNET_LOOK_CAPTION = 4, /* it stands below the node; of several, the first that is set */
    ASYNET_LOOK_PROGRESS =
        8, /* a number that moves towards the answer; a caption too, if there is no other */
    ASYNET_LOOK_BRANCHES = 16, /* a bool for each port: these links are drawn as a tree's, with no arrow */
};

/* With `.stable = true`, a field at the top of the state outlives a crash: `start` finds it as it was left.
 * What is assigned to it is stored at once. So a node that dies in the middle of a step, just after a send,
 * keeps what it assigned before that send, and nothing after.
 *
 * With this in place of true, the field is stable only while the algorithm's setting `stable` is yes. */
enum { ASYNET_BY_SETTING = 2 };

struct asynet_field {
    const char *name;
    size_t offset;
    size_t size; /* of one value */
    enum asynet_shape shape;
    enum asynet_type type;
    const char *const *labels;
    const struct asynet_record *record;
    bool hidden;    /* left out of results, traces and pictures; as a setting, not for users to set */
    bool forgeable; /* in a message: an integer that a Byzantine sender lies about */
    uint8_t look;   /* in the state: of enum asynet_look */
    uint8_t chosen; /* with a colour, of an enum: the value, if not the first, that makes a node stand out */
    bool fixed_point; /* an integer, in which the value of the algorithm's setting `unit` stands for 1 */
    uint8_t stable;   /* in the state: false, true or ASYNET_BY_SETTING */

    /* For settings only. */
    const char *help;
    const char *initial; /* the default, as a user would type it */
    int64_t least, most; /* the range of an integer or a duration; a `most` of 0 sets no upper limit */
};

struct asynet_record {
    size_t size;
    const struct asynet_field *fields; /* up to one without a name */
};

/* static const struct asynet_record state_record = ASYNET_RECORD(struct state,
 *     ASYNET_FIELD(struct state, status, ASYNET_ENUM, .labels = ASYNET_LABELS("asleep", "awake")),
 *     ASYNET_PER_PORT(struct state, children, ASYNET_BOOL));
 *
 * A member per port or per node is a pointer to that many values; a list is an ASYNET_LIST. Arrays per port
 * belong at the top of a node's state. All else nests. */
/* clang-format off */
#define ASYNET_RECORD(owner, ...) {sizeof(owner), (const struct asynet_field[]){__VA_ARGS__, {0}}}
#define ASYNET_LABELS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define ASYNET_FIELD(owner, member, ...) ASYNET_FIELD_(owner, member, member, ASYNET_ONE, __VA_ARGS__)
#define ASYNET_PER_PORT(owner, member, ...) ASYNET_FIELD_(owner, member, member[0], ASYNET_EACH_PORT, __VA_ARGS__)
#define ASYNET_PER_NODE(owner, member, ...) ASYNET_FIELD_(owner, member, member[0], ASYNET_EACH_NODE, __VA_ARGS__)
#define ASYNET_LIST_OF(owner, member, ...) ASYNET_FIELD_(owner, member, member.at[0], ASYNET_MANY, __VA_ARGS__)
#define ASYNET_FIELD_(owner, member, value, form, ...) \
    {.name = #member, .offset = offsetof(owner, member), .size = sizeof(((owner *)0)->value), .shape = (form), \
     .type = __VA_ARGS__}

/* A list that grows. A message may borrow one: `{.at = items, .count = 3}`. Typedef it to assign it whole. */
#define ASYNET_LIST(item) struct { item *at; int count; struct asynet_list_owner owner; }
/* clang-format on */

struct asynet_list_owner {
    int capacity, nodes;
    const struct asynet_field *field;
};

/* These take the address of a list in state, settings or memory. `item` is copied with all that it points to;
 * NULL stands for a fresh one. They return the item's place, which moves when the list next changes. */
void *asynet_append(void *list, const void *item);
void *asynet_insert(void *list, int index, const void *item);
void asynet_remove(void *list, int index);
void asynet_clear(void *list);

#endif
