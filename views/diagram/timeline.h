/* What a space-time diagram shows of a run, gathered from its trace: moments, in order, and the messages
 * between them. */
#ifndef VIEWS_DIAGRAM_TIMELINE_H
#define VIEWS_DIAGRAM_TIMELINE_H

#include "views/pictures/scene.h"

enum { NOT_YET = INT32_MAX }; /* in place of a moment's index, and later than all */
enum { MOST_NOTES = 5 };      /* of one step */

struct moment {
    enum { MOMENT_STEP, MOMENT_CRASH, MOMENT_FAULT } kind;
    int64_t time_us; /* if a search chose the schedule, the step's number instead */
    int64_t step;
    int32_t node;     /* or -1, of a fault */
    int32_t received; /* the index of an arrow, or -1 */
    bool is_start;
    bool is_event;    /* a step that sends, receives, notes or changes something that shows */
    int64_t round;    /* that it begins, or 0 */
    bool records;     /* its node's state, */
    int64_t snapshot; /* for this one */
    int note_count;   /* which may be more than are kept */
    const char *notes[MOST_NOTES];
    const char *text;    /* what a step changed, or a fault as it was typed; or NULL */
    const char *witness; /* its name as one, or NULL */
};

struct arrow {
    int64_t id;
    int32_t from, to;
    int32_t sent, ended; /* moments: it is received in `ended`, or lost before it */
    int64_t delay_us;    /* of its link, then */
    size_t type;         /* among the `message_forms` */
    const char *text;    /* "accept(3, 79)" */
    bool is_lost, was_retransmitted;
    bool is_copy;   /* a further delivery of the message with this id */
    bool is_hidden; /* it only keeps the rounds */
    const char *witness;
};

/* A type of message or note. */
struct form {
    const char *name;
    const char *pattern; /* "accept(ballot, value)" */
};

typedef VECTOR(struct form) form_list;
typedef VECTOR(const char *) type_names;

struct partition {
    int32_t begins, ends; /* moments */
    const int32_t *sides;
};

struct pause {
    int32_t node;
    int32_t begins, ends; /* moments */
};

struct timeline_node {
    struct look look; /* the latest */
    bool is_witness, is_traitor;
};

struct timeline {
    const struct scene *scene;
    bool has_time;
    struct timeline_node *nodes;
    VECTOR(struct moment) moments;
    VECTOR(struct arrow) arrows; /* as they were sent; a copy, as it came */
    VECTOR(int32_t) originals;   /* the indices of all but the copies, and so by id */
    VECTOR(struct partition) partitions;
    VECTOR(struct pause) pauses;
    form_list message_forms, note_forms;
    const json_t *types_of_layers;     /* as in the header */
    type_names own_types, layer_types; /* of all the run's messages, as they were first sent */
    int64_t last_round;                /* nodes begin one more, only to find that nothing is left to do */

    int shown_arrows, events, faults;
    const char *limit; /* the one at which it stopped, as "1,000 messages"; or NULL */
    bool has_witnesses;
    bool lacks_witnesses; /* that lie past the limit */
    struct arena arena;
};

bool timeline_check_size(const struct topology *topology, struct failure *failure);
/* It listens to the scene from now on. */
bool timeline_init(struct timeline *timeline, struct scene *scene, const struct trace *trace,
                   struct failure *failure);
/* It may be all zeros. */
void timeline_free(struct timeline *timeline);

/* The place of one of the `message_forms` among all types, of which a layer's come last. */
size_t timeline_rank_type(const struct timeline *timeline, size_t form);

static inline bool arrow_arrives(const struct arrow *arrow)
{
    return arrow->ended != NOT_YET && !arrow->is_lost;
}

#endif
