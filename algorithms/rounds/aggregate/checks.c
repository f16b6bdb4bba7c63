/* The theorems of aggregate, against an answer computed in one place. */
#include <inttypes.h>
#include <stdlib.h>

#include "algorithms/common/sorted.h"
#include "algorithms/problems/tree/tree.h"
#include "algorithms/rounds/aggregate/state.h"
#include "algorithms/rounds/shared/bfs.h"

enum { SUBTREES_SHOWN = 8, TALLIES_SHOWN = 4 };

static const char *const nouns[] = {
    [SUM] = "sum", [AVG] = "average", [MIN] = "least input", [MAX] = "largest input", [VOTE] = "winner"};

static const struct state *state_of(const struct asynet_run *run, asynet_id id)
{
    return asynet_state_of(run, id);
}

static unsigned op_of(const struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);

    return settings->op;
}

static int64_t commonest(const int64_t *sorted, int count)
{
    int64_t best = sorted[0];
    int votes = 0, best_votes = 0;

    for (int i = 0; i < count; i++) {
        votes = i > 0 && sorted[i] == sorted[i - 1] ? votes + 1 : 1;
        if (votes > best_votes) {
            best = sorted[i];
            best_votes = votes;
        }
    }
    return best;
}

/* For an average, the sum. */
static int64_t central_answer(struct asynet_run *run)
{
    int nodes = asynet_nodes(run);
    int64_t *inputs = asynet_check_scratch(run, (size_t)nodes, sizeof *inputs), sum = 0;

    for (asynet_id id = 0; id < nodes; id++)
        inputs[id] = asynet_input(asynet_node(run, id));
    qsort(inputs, (size_t)nodes, sizeof *inputs, sorted_by_value);
    if (op_of(run) == MIN)
        return inputs[0];
    if (op_of(run) == MAX)
        return inputs[nodes - 1];
    if (op_of(run) == VOTE)
        return commonest(inputs, nodes);
    for (int i = 0; i < nodes; i++)
        sum += inputs[i];
    return sum;
}

static const char *show_answer(struct asynet_run *run, int64_t value, int64_t count)
{
    return op_of(run) == AVG ? asynet_text(run, "%.10g", (double)value / (double)count)
                             : asynet_text(run, "%" PRId64, value);
}

static void check_answer(struct asynet_run *run)
{
    const struct state *root = state_of(run, asynet_root_of(run));
    int64_t expected = central_answer(run);
    const char *truth = show_answer(run, expected, asynet_nodes(run));

    if (root->result == ASYNET_NONE)
        asynet_violated(run, "the root, %s, has no answer", asynet_name(run, asynet_root_of(run)));
    else if (root->result != expected || (op_of(run) == AVG && root->partial.count != asynet_nodes(run)))
        asynet_violated(run, "the root, %s, found %s, but the %s is %s",
                        asynet_name(run, asynet_root_of(run)),
                        show_answer(run, root->result, root->partial.count), nouns[op_of(run)], truth);
    else
        asynet_holds(run, "the %s, computed in one place, is %s too", nouns[op_of(run)], truth);
}

static void check_counted_once(struct asynet_run *run)
{
    int64_t *below = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *below);
    const struct state *root = state_of(run, asynet_root_of(run));

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (tree_parent(run, id) != ASYNET_NO_NODE)
            below[tree_parent(run, id)] += state_of(run, id)->partial.count;
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct state *state = state_of(run, id);

        if (asynet_is_correct(run, id) && has_all_replies(state) && state->partial.count != below[id] + 1) {
            asynet_violated(run, "node %s counted %s, but it and its children have %" PRId64,
                            asynet_name(run, id), asynet_count(run, state->partial.count, "input"),
                            below[id] + 1);
            return;
        }
    }
    if (root->result != ASYNET_NONE && root->partial.count != asynet_nodes(run))
        asynet_violated(run, "the root, %s, counted %s of %d", asynet_name(run, asynet_root_of(run)),
                        asynet_count(run, root->partial.count, "input"), asynet_nodes(run));
}

const struct asynet_property sync_aggregate_properties[] = {
    {"right-answer", "in the end the root has the answer that one computer with all inputs would give", NULL,
     check_answer, ASYNET_LIVENESS},
    {"counted-once", "each node passes on its own input and its children's, once each", NULL,
     check_counted_once, 0},
    {0}};

void sync_aggregate_measure(struct asynet_run *run)
{
    const struct state *root = state_of(run, asynet_root_of(run));
    int64_t rounds = bfs_rounds_with_replies(asynet_eccentricity(run));

    if (op_of(run) == AVG && root->result != ASYNET_NONE)
        asynet_fact_real(run, "result", (double)root->result / (double)root->partial.count);
    else
        asynet_fact(run, "result", root->result);
    asynet_expect_messages(run, 2 * asynet_edges(run), 2 * asynet_edges(run), "2E");
    asynet_expect_rounds(run, rounds, rounds, rounds ? "2e + 2" : "e");
}

static const char *show_partial(struct asynet_run *run, const struct partial *partial)
{
    const char *text = "";

    if (op_of(run) != VOTE)
        return asynet_text(run, "%s %" PRId64, nouns[op_of(run) == AVG ? SUM : op_of(run)], partial->value);
    for (int i = 0; i < partial->tallies.count && i < TALLIES_SHOWN; i++)
        text = asynet_text(run, "%s%s%" PRId64 " for %" PRId64, text, i ? ", " : "",
                           partial->tallies.at[i].votes, partial->tallies.at[i].input);
    return asynet_text(run, "%s%s", text, partial->tallies.count > TALLIES_SHOWN ? ", …" : "");
}

static void say_row(struct asynet_run *run, const char *source, int64_t count, const char *content)
{
    asynet_say(run, "%s %7" PRId64 "   %s", asynet_padded(run, source, 20), count, content);
}

static void say_subtrees(struct asynet_run *run)
{
    asynet_id root = asynet_root_of(run);
    int subtrees = 0;

    asynet_blank_line(run);
    asynet_say(run, "%-20s %7s", "at the root", "inputs");
    say_row(run, "its own", 1, asynet_text(run, "%" PRId64, asynet_input(asynet_node(run, root))));
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct state *state = state_of(run, id);

        if (tree_parent(run, id) == root && subtrees++ < SUBTREES_SHOWN)
            say_row(run, asynet_text(run, "from node %s", asynet_name(run, id)), state->partial.count,
                    has_all_replies(state) ? show_partial(run, &state->partial) : "so far, and not sent");
    }
    if (subtrees > SUBTREES_SHOWN)
        asynet_say(run, "… and %d more", subtrees - SUBTREES_SHOWN);
    say_row(run, "together", state_of(run, root)->partial.count,
            show_partial(run, &state_of(run, root)->partial));
}

void sync_aggregate_report(struct asynet_run *run)
{
    const struct state *root = state_of(run, asynet_root_of(run));
    const char *name = asynet_name(run, asynet_root_of(run));

    if (root->result == ASYNET_NONE)
        asynet_say(run, "Node %s, the root, has no answer: it has %" PRId64 " of the %d inputs.", name,
                   root->partial.count, asynet_nodes(run));
    else
        asynet_say(run, "The %s is %s, says node %s, the root.", nouns[op_of(run)],
                   show_answer(run, root->result, root->partial.count), name);
    if (root->depth != ASYNET_NONE && asynet_nodes(run) > 1)
        say_subtrees(run);
}
