/* Both ends of a line greet its middle. CASE chooses a flaw that a search could overlook. */
#include <asynet/asynet.h>

enum flaw { NONE, SLOW, IDLE, RARELY_APPLIES, NEVER_APPLIES, UNDECIDED, SCRIBBLES };

#ifndef CASE
#define CASE NONE
#endif

struct state {
    int heard, first, hops;
};

struct hello {
    int hops;
};

static const struct state *state_of(struct asynet_run *run, asynet_id id)
{
    return asynet_state_of(run, id);
}

static void start(struct asynet_node *node)
{
    if (asynet_degree(node) == 1)
        asynet_send_all(node, 0, &(struct hello){0});
}

static void on_hello(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    if (!state->heard++)
        state->first = from;
    state->hops += CASE == SCRIBBLES ? ++((struct hello *)body)->hops : 1;
    if (CASE == IDLE && state->first == 1)
        asynet_set_timer(node, 0, ASYNET_MS);
}

static void on_poll(struct asynet_node *node)
{
    asynet_set_timer(node, 0, ASYNET_MS);
}

static void check_end(struct asynet_run *run)
{
    if (CASE == NEVER_APPLIES || (CASE == RARELY_APPLIES && state_of(run, 1)->first == 1))
        asynet_does_not_apply(run);
    if (CASE == UNDECIDED && state_of(run, 1)->first == 1)
        asynet_undecided(run, "who knows");
    if (state_of(run, 1)->hops != 2 || (CASE == SLOW && asynet_elapsed(run) > 500 * ASYNET_MS))
        asynet_violated(run, "not greeted twice, or too late");
}

const struct asynet_algorithm asynet_algorithm = {
    .name = "subtle",
    .sample = "line:3",
    .state = &(const struct asynet_record)ASYNET_RECORD(
        struct state, ASYNET_FIELD(struct state, heard, ASYNET_INT),
        ASYNET_FIELD(struct state, first, ASYNET_INT), ASYNET_FIELD(struct state, hops, ASYNET_INT)),
    .messages = (const struct asynet_message_type[]){{"hello", on_hello,
                                                      &(const struct asynet_record)ASYNET_RECORD(
                                                          struct hello,
                                                          ASYNET_FIELD(struct hello, hops, ASYNET_INT))},
                                                     {0}},
    .timers = (const struct asynet_timer_type[]){{"poll", on_poll}, {0}},
    .start = start,
    .checks.properties = (const struct asynet_property[]){{"greeted", "by both", NULL, check_end}, {0}},
};
