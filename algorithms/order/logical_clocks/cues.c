/* A script of events in place of the random ones, so that a run can be a given figure. */
#include <strings.h>

#include "algorithms/common/script.h"
#include "algorithms/order/logical_clocks/state.h"

static bool read_other(struct script_reader *reader, struct cue *cue)
{
    if (!script_read_node(reader, &cue->other, "send and await are followed by one"))
        return false;

    asynet_id from = cue->action == CUE_SEND ? cue->node : cue->other,
              to = cue->action == CUE_SEND ? cue->other : cue->node;
    const struct asynet_node *sender = asynet_node(reader->run, from);
    asynet_port port = asynet_port_to(sender, to);

    return (port != ASYNET_NO_PORT && asynet_can_send(sender, port)) ||
           SCRIPT_REFUSE(reader, "no link leads from %s to %s", reader->names[from], reader->names[to]);
}

static bool read_cue(struct script_reader *reader, struct cue *cue)
{
    const char *verb;

    if (!script_begin_line(reader, &cue->node, &cue->at_us, &verb))
        return false;
    while (cue_names[cue->action] && strcasecmp(verb, cue_names[cue->action]) != 0)
        cue->action++;
    if (!cue_names[cue->action])
        return SCRIPT_REFUSE(reader, "\"%s\" is none of local, send, await and wait", verb);
    return (cue->action == CUE_WAIT ? script_read_time(reader, &cue->wait_us)
                                    : cue->action == CUE_LOCAL || read_other(reader, cue)) &&
           script_end_line(reader, cue_names[cue->action]);
}

/* Plays the script through, with messages that arrive at once. A line that is left then can never be reached.
 */
static const struct cue *find_endless_await(struct asynet_run *run, const struct settings *settings)
{
    size_t nodes = (size_t)asynet_nodes(run);
    int *in_flight = asynet_check_scratch(run, nodes * nodes, sizeof *in_flight),
        *blocked_in = asynet_check_scratch(run, nodes, sizeof *blocked_in);
    bool *done = asynet_check_scratch(run, (size_t)settings->cues.count, sizeof *done), moved = true;
    const struct cue *stuck = NULL;

    for (int pass = 1; moved; pass++) {
        moved = false;
        stuck = NULL;
        for (int i = 0; i < settings->cues.count; i++) {
            const struct cue *cue = &settings->cues.at[i];
            size_t node = (size_t)cue->node, other = (size_t)cue->other;

            if (done[i] || blocked_in[node] == pass)
                continue;
            if (cue->action == CUE_AWAIT && !in_flight[other * nodes + node]) {
                blocked_in[node] = pass;
                stuck = stuck ? stuck : cue;
                continue;
            }
            if (cue->action == CUE_AWAIT)
                in_flight[other * nodes + node]--;
            if (cue->action == CUE_SEND)
                in_flight[node * nodes + other]++;
            done[i] = moved = true;
        }
    }
    return stuck;
}

void cues_read(struct asynet_run *run, void *values)
{
    enum { MOST_CUES = 10000 };
    struct settings *settings = values;
    bool has_event = false;

    if (!settings->script.count)
        return;

    struct script_reader reader = script_open(run, settings->script.at, settings->script.count);

    asynet_clear(&settings->cues);
    while (script_next_line(&reader)) {
        struct cue cue = {.other = ASYNET_NO_NODE, .line = reader.line};

        if (!read_cue(&reader, &cue) ||
            (settings->cues.count == MOST_CUES &&
             !SCRIPT_REFUSE(&reader, "a script has at most %d actions", MOST_CUES)))
            return;
        has_event |= cue.action == CUE_LOCAL || cue.action == CUE_SEND;
        asynet_append(&settings->cues, &cue);
    }

    const struct cue *stuck = find_endless_await(run, settings);

    if (stuck)
        asynet_refuse(run, "script, line %d: %s never gets to send what %s awaits", stuck->line,
                      reader.names[stuck->other], reader.names[stuck->node]);
    else if (!has_event)
        asynet_refuse(run, "the script has no event; write one such as: %s local", reader.names[0]);
}

void cues_plan(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);

    while (state->events_begun < settings->cues.count &&
           settings->cues.at[state->events_begun].node != asynet_self(node))
        state->events_begun++;
    if (state->events_begun == settings->cues.count)
        return;

    const struct cue *cue = &settings->cues.at[state->events_begun];
    int64_t until_due_us = cue->at_us ? cue->at_us - asynet_clock(node) : 0;

    state->is_awaiting = cue->action == CUE_AWAIT && !state->unawaited[cue->other];
    if (!state->is_awaiting)
        asynet_set_timer(node, NEXT_EVENT, (until_due_us > 0 ? until_due_us : 0) + cue->wait_us);
}

const struct cue *cues_take(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);
    const struct cue *cue = &settings->cues.at[state->events_begun++];

    if (cue->action == CUE_AWAIT)
        state->unawaited[cue->other]--;
    return cue;
}

void cues_receive(struct asynet_node *node, asynet_port from)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);

    if (settings->cues.count)
        state->unawaited[asynet_neighbour(node, from)]++;
    if (state->is_awaiting)
        cues_plan(node);
}
