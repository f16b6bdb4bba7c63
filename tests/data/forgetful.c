/* The hub of a star keeps the order in which it heard its leaves, in the place that PLACE names. The member
 * lies where padding would, and has a field only with -DDECLARED. In the end it is copied to `recalled`. */
#include <asynet/asynet.h>

enum place { STATE, NESTED, PER_PORT, LIST, NOTE, MEMORY, HIDDEN_MEMORY, MESSAGE };
enum { HELLO, TELL };

#ifndef PLACE
#define PLACE 0
#endif

struct box {
    int64_t wide;
    int16_t narrow, order;
    bool flag;
};

struct state {
    int16_t heard, order;
    int recalled;
    struct box nested, *per_port;
    ASYNET_LIST(struct box) list;
};

#ifdef DECLARED
#define ORDER(owner) , ASYNET_FIELD(owner, order, ASYNET_INT)
#else
#define ORDER(owner)
#endif

static const struct asynet_record box_record = ASYNET_RECORD(
    struct box, ASYNET_FIELD(struct box, narrow, ASYNET_INT), ASYNET_FIELD(struct box, wide, ASYNET_INT),
    ASYNET_FIELD(struct box, flag, ASYNET_BOOL) ORDER(struct box));
static const struct asynet_record hidden_record =
    ASYNET_RECORD(struct box, ASYNET_FIELD(struct box, order, ASYNET_INT, .hidden = true));
static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_FIELD(struct state, heard, ASYNET_INT),
    ASYNET_FIELD(struct state, recalled, ASYNET_INT),
    ASYNET_FIELD(struct state, nested, ASYNET_STRUCT, .record = &box_record),
    ASYNET_PER_PORT(struct state, per_port, ASYNET_STRUCT, .record = &box_record),
    ASYNET_LIST_OF(struct state, list, ASYNET_STRUCT, .record = &box_record) ORDER(struct state));

static int16_t *order_in(struct state *state)
{
    return PLACE == STATE      ? &state->order
           : PLACE == NESTED   ? &state->nested.order
           : PLACE == PER_PORT ? &state->per_port[0].order
                               : &state->list.at[0].order;
}

static void start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    asynet_append(&state->list, &(struct box){.order = 1});
    if (!asynet_is_root(node))
        asynet_send_all(node, HELLO, NULL);
}

static void on_hello(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);
    struct box box = {.order = from + 1};

    state->heard++;
    if (PLACE <= LIST)
        *order_in(state) = *order_in(state) * 5 + from + 1;
    if (PLACE <= LIST && state->heard == asynet_degree(node))
        state->recalled = *order_in(state);
    if (PLACE == NOTE)
        asynet_note(node, 0, &box);
    if (PLACE == MESSAGE)
        asynet_send(node, 0, TELL, &box);
}

static void on_tell(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    state->recalled = state->recalled * 5 + ((const struct box *)body)->order;
}

static void observe(struct asynet_run *run)
{
    const struct asynet_message *message = asynet_step(run)->message;
    struct box *box = asynet_memory(run, PLACE == MEMORY ? &box_record : &hidden_record);

    if (message)
        box->order = box->order * 5 + message->port + 1;
}

const struct asynet_algorithm asynet_algorithm = {
    .name = "forgetful",
    .sample = "star:5",
    .state = &state_record,
    .messages =
        (const struct asynet_message_type[]){{"hello", on_hello}, {"tell", on_tell, &box_record}, {0}},
    .notes = (const struct asynet_note_type[]){{"heard", &box_record}, {0}},
    .start = start,
    .checks.observe = PLACE == MEMORY || PLACE == HIDDEN_MEMORY ? observe : NULL,
};
