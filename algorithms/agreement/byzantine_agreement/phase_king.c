/* Berman and Garay's phase king. In each of f + 1 phases all vote, and then that phase's king decrees the
 * majority that it saw. A node keeps its own majority only if it is overwhelming. One of the kings is loyal:
 * after its phase all loyal nodes agree, and from then on their majority is overwhelming. */
#include "algorithms/agreement/byzantine_agreement/majority.h"
#include "algorithms/agreement/byzantine_agreement/state.h"

/* A phase is two rounds: one of votes, and one for the decree. Phases count from 0. */
static int phase_of(int round)
{
    return (round - 1) / 2;
}

static bool is_round_of_votes(const struct asynet_node *node)
{
    return asynet_round(node) % 2 == 1;
}

static asynet_id king(const struct asynet_node *node, int phase)
{
    return (asynet_root(node) + phase) % asynet_network_size(node);
}

void phase_king_start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->preference = asynet_input(node);
    for (asynet_id id = 0; id < asynet_network_size(node); id++)
        state->votes[id] = 0;
}

void phase_king_send(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->decree = 0;
    if (is_round_of_votes(node)) {
        for (asynet_id id = 0; id < asynet_network_size(node); id++)
            state->votes[id] = id == asynet_self(node) ? state->preference : 0;
        asynet_send_all(node, VOTE, &(struct opinion){state->preference});
    } else if (asynet_self(node) == king(node, phase_of(asynet_round(node)))) {
        state->decree = majority_of(state->votes, asynet_network_size(node)).value;
        asynet_send_all(node, DECREE, &(struct opinion){state->decree});
    }
}

void phase_king_on_vote(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    state->votes[asynet_neighbour(node, from)] = ((const struct opinion *)body)->value;
}

void phase_king_on_decree(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    state->decree = ((const struct opinion *)body)->value;
}

void phase_king_compute(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);
    int n = asynet_network_size(node);

    if (is_round_of_votes(node))
        return;

    struct majority majority = majority_of(state->votes, n);
    bool overwhelming = majority.votes > n / 2 + settings->f;

    state->preference = overwhelming ? majority.value : state->decree;
    asynet_note(node, PHASE_ENDED, &(struct phase_end){overwhelming});
    if (phase_of(asynet_round(node)) >= settings->f)
        state->decision = state->preference;
}

/* The report. */

void phase_king_report(struct asynet_run *run)
{
    enum { SHOWN = 5 };
    const struct settings *settings = asynet_settings_of(run);
    int kept[SHOWN] = {0}, obeyed[SHOWN] = {0}, count;
    const struct asynet_note *notes = asynet_notes(run, &count);

    for (int i = 0; i < count; i++) {
        const struct phase_end *end = notes[i].body;
        int phase = phase_of(notes[i].round);

        if (phase >= SHOWN || !asynet_is_correct(run, notes[i].node))
            continue;
        if (end->kept)
            kept[phase]++;
        else
            obeyed[phase]++;
    }
    asynet_say(run, "A node keeps a majority of %d votes or more, and else obeys the king.",
               asynet_nodes(run) / 2 + settings->f + 1);
    for (int phase = 0; phase < SHOWN && kept[phase] + obeyed[phase]; phase++) {
        asynet_id id = king(asynet_node(run, 0), phase);

        asynet_say(run, "Phase %d: %s kept their majority, %d obeyed king %s%s.", phase + 1,
                   asynet_count(run, kept[phase], "loyal node"), obeyed[phase], asynet_name(run, id),
                   asynet_is_byzantine(run, id) ? ", a traitor" : "");
    }
    if (settings->f >= SHOWN)
        asynet_say(run, "… of %d phases", settings->f + 1);
}
