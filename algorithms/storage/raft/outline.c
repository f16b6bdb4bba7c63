/* What pictures show of a node: whether it leads, and its term and log in a few characters. In "term 4: 1×5 2
 * (4×2)", five entries of term 1 and one of term 2 are committed, and two of term 4 are not. */
#include <stdio.h>
#include <string.h>

#include "algorithms/storage/raft/state.h"

enum { RUNS_SHOWN = 2 };

static void add(char *outline, const char *text)
{
    snprintf(outline + strlen(outline), OUTLINE_BYTES - strlen(outline), "%s", text);
}

/* The first index from `first` on that has the term of `last`. Terms never fall along a log. */
static int first_of_run(const entry_list *log, int first, int last)
{
    while (first < last) {
        int middle = (first + last) / 2;

        if (term_at(log, middle) == term_at(log, last))
            last = middle;
        else
            first = middle + 1;
    }
    return first;
}

/* The entries after `before`, up to `last`: their last runs of one term. */
static void add_runs(char *outline, const entry_list *log, int before, int last, int runs)
{
    int first = first_of_run(log, before + 1, last);
    char run[32];

    if (first - 1 > before && runs > 1)
        add_runs(outline, log, before, first - 1, runs - 1);
    else if (first - 1 > before)
        add(outline, "…");
    if (first < last)
        snprintf(run, sizeof run, "%d×%d", term_at(log, last), last - first + 1);
    else
        snprintf(run, sizeof run, "%d", term_at(log, last));
    add(outline, first - 1 > before ? " " : "");
    add(outline, run);
}

void raft_outline(struct state *state)
{
    int committed = state->committed < state->log.count ? state->committed : state->log.count;

    state->leads = state->role == LEADER;
    memset(state->at, 0, OUTLINE_BYTES);
    snprintf(state->at, OUTLINE_BYTES, "term %d%s", state->term, state->log.count ? ":" : "");
    if (committed) {
        add(state->at, " ");
        add_runs(state->at, &state->log, 0, committed, RUNS_SHOWN);
    }
    if (committed < state->log.count) {
        add(state->at, " (");
        add_runs(state->at, &state->log, committed, state->log.count, RUNS_SHOWN);
        add(state->at, ")");
    }
}
