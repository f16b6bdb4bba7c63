/* Safety is the consensus problem's to check. These tell why a run did not end, and what it cost. */
#include <inttypes.h>

#include "algorithms/agreement/paxos/state.h"

static int64_t count_ballots(const struct asynet_run *run)
{
    int64_t ballots = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        ballots += ((const struct state *)asynet_state_of(run, id))->attempts;
    return ballots;
}

static bool hears(const struct asynet_run *run, asynet_id id, asynet_port port)
{
    return asynet_is_up(run, asynet_neighbour(asynet_node(run, id), port)) && !asynet_is_cut(run, id, port);
}

static bool reaches_majority(const struct asynet_run *run, asynet_id id)
{
    int voters = 1;

    for (asynet_port port = 0; port < asynet_degree(asynet_node(run, id)); port++)
        voters += hears(run, id, port);
    return voters > asynet_nodes(run) / 2;
}

static bool some_node_reaches_majority(const struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_up(run, id) && reaches_majority(run, id))
            return true;
    return false;
}

static bool is_undecided(const struct asynet_run *run, asynet_id id)
{
    return asynet_is_up(run, id) && consensus_decision(run, id) == ASYNET_NONE;
}

/* It can neither win a vote, nor finish one that is under way, nor be told the decision. */
static bool is_stranded(const struct asynet_run *run, asynet_id id)
{
    const struct asynet_node *node = asynet_node(run, id);

    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (hears(run, id, port) && !is_undecided(run, asynet_neighbour(node, port)))
            return false;
    return ((const struct state *)asynet_state_of(run, id))->phase != PROPOSING && !reaches_majority(run, id);
}

static bool all_undecided_are_stranded(const struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (is_undecided(run, id) && !is_stranded(run, id))
            return false;
    return true;
}

/* A duel without back-off shifts by a millisecond a ballot, so on slow links it may be long and yet end. */
static int64_t most_ballots(const struct asynet_run *run)
{
    enum { BALLOTS_EACH = 10000, BALLOTS_PER_MS_OF_DELAY = 10 };

    return (BALLOTS_EACH + BALLOTS_PER_MS_OF_DELAY * asynet_largest_delay(run) / ASYNET_MS) *
           asynet_nodes(run);
}

/* What the observer found when it last looked at the whole network. */
struct survey {
    int64_t time_us;
    bool stranded; /* all undecided nodes were */
    bool unlucky;  /* there had been too many ballots */
};

static const struct asynet_record survey_record =
    ASYNET_RECORD(struct survey, ASYNET_FIELD(struct survey, time_us, ASYNET_DURATION),
                  ASYNET_FIELD(struct survey, stranded, ASYNET_BOOL, .hidden = true),
                  ASYNET_FIELD(struct survey, unlucky, ASYNET_BOOL, .hidden = true));

/* Proposers never tire, so an observer ends a run that leads nowhere. It looks twice, as a decision may be on
 * its way from a node that has just crashed. */
void paxos_observe(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    const struct asynet_step *step = asynet_step(run);
    struct survey *survey = asynet_memory(run, &survey_record);
    bool was_stranded = survey->stranded;

    if (step->time_us - survey->time_us <= settings->timeout_us + asynet_largest_delay(run) ||
        !is_undecided(run, step->node))
        return;
    survey->time_us = step->time_us;
    survey->stranded = all_undecided_are_stranded(run);
    survey->unlucky = count_ballots(run) > most_ballots(run);
    if ((was_stranded && survey->stranded) || survey->unlucky)
        asynet_give_up(run);
}

void paxos_measure(struct asynet_run *run)
{
    const struct survey *survey = asynet_memory(run, &survey_record);

    asynet_fact(run, "ballots", count_ballots(run));
    if (!some_node_reaches_majority(run))
        asynet_assumption_broken(run, "a majority stays up and connected, but none did");
    else if (survey->unlucky && !all_undecided_are_stranded(run))
        asynet_assumption_broken(run, "with luck a ballot gets through, but %s were not enough",
                                 asynet_count(run, count_ballots(run), "ballot"));
    asynet_expect_messages(run, 0, 5 * count_ballots(run) * (asynet_nodes(run) - 1), "5(n - 1) a ballot");
}

void paxos_report(struct asynet_run *run)
{
    const struct proposal *chosen = NULL;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct state *state = asynet_state_of(run, id);

        if (state->decision != ASYNET_NONE && (!chosen || state->proposal.ballot < chosen->ballot))
            chosen = &state->proposal;
    }
    asynet_blank_line(run);
    if (chosen) {
        asynet_id proposer = (asynet_id)(chosen->ballot % asynet_nodes(run));

        asynet_say(run, "A majority accepted node %s's ballot %" PRId64 ", with %s.",
                   asynet_name(run, proposer), chosen->ballot,
                   chosen->value == consensus_input(run, proposer)
                       ? "its own input"
                       : "a value taken over from an earlier ballot");
    } else if (!some_node_reaches_majority(run)) {
        asynet_say(run, "Safe, but no ballot can gather a majority of %d.", asynet_nodes(run) / 2 + 1);
    } else {
        asynet_say(run,
                   "Safe, but no proposer has seen its ballot through before it was outbid or given up.");
    }
    asynet_say(run, "%s begun, %s sent.", asynet_count(run, count_ballots(run), "ballot"),
               asynet_count(run, asynet_sent_of_type(run, REFUSE), "refusal"));
}
