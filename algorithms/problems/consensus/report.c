/* What was decided, and by whom in which round. */
#include <inttypes.h>

#include "algorithms/problems/consensus/consensus.h"

enum { ROWS = 7, NAMES = 3 };

/* Nodes that fared alike. In a network that fits the table, each node is a group of its own. */
struct group {
    asynet_id members[NAMES];
    int size;
    int64_t last_us;
};

static const char *number(struct asynet_run *run, int64_t value)
{
    return value == ASYNET_NONE ? "-" : asynet_text(run, "%" PRId64, value);
}

static const char *fate(const struct asynet_run *run, asynet_id id)
{
    if (asynet_is_byzantine(run, id))
        return "   Byzantine";
    if (asynet_is_correct(run, id))
        return "";
    return asynet_is_up(run, id) ? "   restarted" : "   crashed";
}

/* A traitor's own decision means nothing. */
static int64_t shown_decision(const struct asynet_run *run, asynet_id id)
{
    return asynet_is_byzantine(run, id) ? ASYNET_NONE : consensus_decision(run, id);
}

static int64_t shown_round(struct asynet_run *run, asynet_id id)
{
    return shown_decision(run, id) == ASYNET_NONE ? ASYNET_NONE : consensus_history(run)->rounds[id];
}

static bool fared_alike(struct asynet_run *run, asynet_id a, asynet_id b)
{
    return asynet_nodes(run) > ROWS && fate(run, a) == fate(run, b) &&
           shown_decision(run, a) == shown_decision(run, b) && shown_round(run, a) == shown_round(run, b);
}

static const char *names(struct asynet_run *run, const struct group *group)
{
    const char *text = asynet_name(run, group->members[0]);

    for (int i = 1; i < group->size && i < NAMES; i++)
        text = asynet_text(run, "%s, %s", text, asynet_name(run, group->members[i]));
    return group->size > NAMES
               ? asynet_text(run, "%s and %s", text, asynet_count(run, group->size - NAMES, "other"))
               : text;
}

static void draw(struct asynet_run *run, const struct group *groups, int count)
{
    int columns = asynet_columns("node");
    bool has_rounds = false;

    for (int i = 0; i < count; i++) {
        int width = asynet_columns(names(run, &groups[i]));

        columns = width > columns ? width : columns;
        has_rounds |= shown_round(run, groups[i].members[0]) != ASYNET_NONE;
    }
    asynet_say(run, "%s  input  decision%s         by", asynet_padded(run, "node", columns),
               has_rounds ? "  round" : "");
    for (const struct group *group = groups; group < groups + count; group++) {
        asynet_id id = group->members[0];

        asynet_say(run, "%s %6s %9s%s %10s%s", asynet_padded(run, names(run, group), columns),
                   group->size > 1 ? "" : number(run, consensus_input(run, id)),
                   number(run, shown_decision(run, id)),
                   has_rounds ? asynet_text(run, " %6s", number(run, shown_round(run, id))) : "",
                   shown_decision(run, id) == ASYNET_NONE ? "-" : asynet_duration(run, group->last_us),
                   fate(run, id));
    }
}

static void tabulate(struct asynet_run *run)
{
    const struct consensus_history *history = consensus_history(run);
    struct group groups[ROWS] = {0};
    int count = 0, left_out = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        struct group *group = groups;

        while (group < groups + count && !fared_alike(run, group->members[0], id))
            group++;
        if (group == groups + ROWS) {
            left_out++;
            continue;
        }
        if (group->size == 0)
            count++;
        if (group->size < NAMES)
            group->members[group->size] = id;
        group->size++;
        if (history->decided_us[id] > group->last_us)
            group->last_us = history->decided_us[id];
    }
    draw(run, groups, count);
    if (left_out)
        asynet_say(run, "… and %s", asynet_count(run, left_out, "other node"));
}

void consensus_report(struct asynet_run *run)
{
    asynet_id first = consensus_first_decider(run);
    int64_t value = first == ASYNET_NO_NODE ? ASYNET_NONE : consensus_decision(run, first);
    asynet_id second = consensus_dissenter(run, value);
    int undecided = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        undecided += asynet_is_correct(run, id) && consensus_decision(run, id) == ASYNET_NONE;
    if (first == ASYNET_NO_NODE)
        asynet_say(run, "No correct node has decided.");
    else if (second != ASYNET_NO_NODE)
        asynet_say(run, "No agreement: node %s decides %" PRId64 ", and node %s decides %" PRId64 ".",
                   asynet_name(run, first), value, asynet_name(run, second), consensus_decision(run, second));
    else if (undecided)
        asynet_say(run, "The decision is %" PRId64 ", with %s still undecided.", value,
                   asynet_count(run, undecided, "correct node"));
    else
        asynet_say(run, "Every %snode decides %" PRId64 ".", asynet_faulty_nodes(run) ? "correct " : "",
                   value);
    asynet_blank_line(run);
    tabulate(run);
}
