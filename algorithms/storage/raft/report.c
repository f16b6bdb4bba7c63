/* When a run is over, and what came of it. Raft promises no progress, so a lack of it is told and not judged.
 */
#include "algorithms/storage/raft/state.h"

enum { PATIENCE_TIMEOUTS = 60, ROWS_SHOWN = 7 };

static const struct state *state_of(const struct asynet_run *run, asynet_id id)
{
    return asynet_state_of(run, id);
}

static bool hears(const struct asynet_run *run, asynet_id id, asynet_port port)
{
    return asynet_is_up(run, asynet_neighbour(asynet_node(run, id), port)) && !asynet_is_cut(run, id, port);
}

static bool reaches_majority(const struct asynet_run *run, asynet_id id)
{
    int count = 1;

    for (asynet_port port = 0; port < asynet_degree(asynet_node(run, id)); port++)
        count += hears(run, id, port);
    return asynet_is_up(run, id) && is_majority(asynet_node(run, id), count);
}

static bool some_node_reaches_majority(const struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (reaches_majority(run, id))
            return true;
    return false;
}

/* One that is cut off may not know that it is deposed. */
static bool has_better_claim(const struct asynet_run *run, asynet_id id, asynet_id other)
{
    if (reaches_majority(run, id) != reaches_majority(run, other))
        return reaches_majority(run, id);
    return state_of(run, id)->term > state_of(run, other)->term;
}

/* Or no node. */
static asynet_id find_leader(const struct asynet_run *run)
{
    asynet_id leader = ASYNET_NO_NODE;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_up(run, id) && state_of(run, id)->role == LEADER &&
            (leader == ASYNET_NO_NODE || has_better_claim(run, id, leader)))
            leader = id;
    return leader;
}

static bool is_followed(const struct asynet_run *run, asynet_id leader)
{
    const struct asynet_node *node = asynet_node(run, leader);
    const struct state *own = state_of(run, leader);

    for (asynet_port port = 0; port < asynet_degree(node); port++) {
        const struct state *state = state_of(run, asynet_neighbour(node, port));

        if (hears(run, leader, port) &&
            (state->term != own->term || state->leader != leader || state->committed < own->committed))
            return false;
    }
    return reaches_majority(run, leader);
}

/* Whether all is done that could be: a majority has a leader, and its clients have their answers. */
static bool is_done(const struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (state_of(run, id)->store.client.phase == CLIENT_WAITING && reaches_majority(run, id))
            return false;

    asynet_id leader = find_leader(run);

    return (leader != ASYNET_NO_NODE && is_followed(run, leader)) || !some_node_reaches_majority(run);
}

struct patience {
    int notes;        /* that the clients had made */
    int64_t until_us; /* unless they make another */
};

static const struct asynet_record patience_record =
    ASYNET_RECORD(struct patience, ASYNET_FIELD(struct patience, notes, ASYNET_INT),
                  ASYNET_FIELD(struct patience, until_us, ASYNET_MAYBE));

/* Candidates never tire, so the observer ends a run in which no client has got anywhere for long. */
bool raft_is_settled(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    struct patience *patience = asynet_memory(run, &patience_record);
    int64_t now_us = asynet_step(run)->time_us;
    int notes;

    asynet_notes(run, &notes);
    if (notes != patience->notes || patience->until_us == ASYNET_NONE)
        *patience = (struct patience){notes, now_us + PATIENCE_TIMEOUTS *
                                                          (settings->timeout_us + asynet_largest_delay(run))};
    return is_done(run) || now_us > patience->until_us;
}

static int latest_term(const struct asynet_run *run)
{
    int term = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (state_of(run, id)->term > term)
            term = state_of(run, id)->term;
    return term;
}

static void name_missing_safeguards(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    asynet_id restarted = 0;

    while (restarted < asynet_nodes(run) && !asynet_restarts(run, restarted))
        restarted++;
    if (!settings->stable && restarted < asynet_nodes(run))
        asynet_assumption_broken(run, "the term, the vote and the log are stable, but node %s lost them",
                                 asynet_name(run, restarted));
    if (settings->commit == ANY_TERM)
        asynet_assumption_broken(
            run, "a leader counts the replicas only of its own term's entries, but commit=any-term");
    if (settings->reads == READS_LOCAL)
        asynet_assumption_broken(run, "reads go through the log, but reads=local");
}

void raft_measure(struct asynet_run *run)
{
    asynet_fact_node(run, "leader", find_leader(run));
    asynet_fact(run, "terms", latest_term(run));
    asynet_fact(run, "elections_won", raft_elections_won(run));
    asynet_fact(run, "committed", raft_committed_entries(run));
    storage_measure(run);
    name_missing_safeguards(run);
    if (!some_node_reaches_majority(run))
        asynet_assumption_broken(run, "a majority stays up and connected, but none did");
    else if (asynet_came_to_rest(run) && !is_done(run))
        asynet_assumption_broken(run,
                                 "a leader stays in touch with all for a while, but none did in %d timeouts",
                                 PATIENCE_TIMEOUTS);
}

static void say_logs(struct asynet_run *run)
{
    const char *const *roles = asynet_find_field(run, "role")->labels;
    int shown = asynet_nodes(run) < ROWS_SHOWN ? asynet_nodes(run) : ROWS_SHOWN, width = 0;

    for (asynet_id id = 0; id < shown; id++)
        if (asynet_columns(asynet_name(run, id)) > width)
            width = asynet_columns(asynet_name(run, id));
    asynet_say(run, "The logs, by the terms of their entries; in brackets, those not known to be committed:");
    for (asynet_id id = 0; id < shown; id++)
        asynet_say(run, "  %s  %-9s  %s", asynet_padded(run, asynet_name(run, id), width),
                   asynet_is_up(run, id) ? roles[state_of(run, id)->role] : "down", state_of(run, id)->at);
    if (shown < asynet_nodes(run))
        asynet_say(run, "  … and %d more", asynet_nodes(run) - shown);
}

void raft_report(struct asynet_run *run)
{
    asynet_id leader = find_leader(run);
    int committed = raft_committed_entries(run), elections = raft_elections_won(run);

    asynet_say(run, "%s. In all, %s %s won and %d %s committed.",
               leader == ASYNET_NO_NODE ? "No node leads"
                                        : asynet_text(run, "Node %s leads term %d", asynet_name(run, leader),
                                                      state_of(run, leader)->term),
               asynet_count(run, elections, "election"), elections == 1 ? "was" : "were", committed,
               committed == 1 ? "entry" : "entries");
    say_logs(run);
    asynet_blank_line(run);
    storage_report(run);
}
