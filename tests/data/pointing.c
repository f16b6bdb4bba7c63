/* Keeps a pointer in the place that PLACE names. TARGET is what it points to. */
#include <asynet/asynet.h>

enum place { STATE, LIST, INTEGER, MESSAGE, NOTE, NOTED_INTEGER, MEMORY, SETTINGS };

#ifndef PLACE
#define PLACE 0
#endif

#ifndef TARGET
#define TARGET asynet_scratch(node, 1, 8)
#endif

struct box {
    int64_t number;
    const void *pointer;
};

struct parcel {
    int64_t number;
};

struct state {
    struct box box;
    ASYNET_LIST(struct box) list;
};

static const struct asynet_record box_record =
    ASYNET_RECORD(struct box, ASYNET_FIELD(struct box, number, ASYNET_INT, .initial = "0"));
static const struct asynet_record parcel_record =
    ASYNET_RECORD(struct parcel, ASYNET_FIELD(struct parcel, number, ASYNET_INT));
static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_FIELD(struct state, box, ASYNET_STRUCT, .record = &box_record),
                  ASYNET_LIST_OF(struct state, list, ASYNET_STRUCT, .record = &box_record));

static void start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);
    struct box box = {.pointer = TARGET};

    if (PLACE == STATE)
        state->box = box;
    if (PLACE == LIST)
        asynet_append(&state->list, &box);
    if (PLACE == INTEGER)
        state->box.number = (intptr_t)box.pointer;
    if (PLACE == NOTED_INTEGER)
        asynet_note(node, 0, &(struct box){(intptr_t)box.pointer});
    asynet_note(node, 0, PLACE == NOTE ? &box : NULL);
    asynet_send_all(node, 0, &(struct parcel){PLACE == MESSAGE ? (intptr_t)box.pointer : 0});
}

static void ignore(struct asynet_node *node, asynet_port from, const void *body)
{
}

static void configure(struct asynet_run *run, void *settings)
{
    if (PLACE == SETTINGS)
        ((struct box *)settings)->pointer = asynet_memory(run, &box_record);
}

static void observe(struct asynet_run *run)
{
    if (PLACE == MEMORY)
        ((struct box *)asynet_memory(run, &box_record))->pointer = asynet_check_scratch(run, 1, 8);
}

const struct asynet_algorithm asynet_algorithm = {
    .name = "pointing",
    .sample = "line:2",
    .state = &state_record,
    .settings = &box_record,
    .messages = (const struct asynet_message_type[]){{"parcel", ignore, &parcel_record}, {0}},
    .notes = (const struct asynet_note_type[]){{"remark", &box_record}, {0}},
    .configure = configure,
    .start = start,
    .checks.observe = observe,
};
