/* Who held the critical section when: a row for each stay, on a common time axis. */
#include "algorithms/problems/mutex/mutex.h"

enum { STAYS_SHOWN = 10, WAITERS_SHOWN = 4, BAR_COLUMNS = 48 };

struct chart {
    struct mutex_stay rows[STAYS_SHOWN + WAITERS_SHOWN];
    int count, name_columns;
    int64_t end_us;
};

static void add_row(struct asynet_run *run, struct chart *chart, struct mutex_stay stay)
{
    int columns = asynet_columns(asynet_name(run, stay.node));
    int64_t end_us = stay.left_us == ASYNET_NONE ? asynet_step(run)->time_us : stay.left_us;

    chart->rows[chart->count++] = stay;
    if (columns > chart->name_columns)
        chart->name_columns = columns;
    if (end_us > chart->end_us)
        chart->end_us = end_us;
}

static int column_of(const struct chart *chart, int64_t time_us)
{
    return time_us == ASYNET_NONE ? BAR_COLUMNS
                                  : (int)((double)time_us / (double)chart->end_us * (BAR_COLUMNS - 1));
}

static bool crashed_inside(struct asynet_run *run, const struct mutex_stay *stay)
{
    const struct mutex_history *history = mutex_history(run);

    return !asynet_is_up(run, stay->node) || asynet_read(run, stay->node, "section") != ASYNET_HELD ||
           history->stays.at[history->latest[stay->node]].entered_us != stay->entered_us;
}

static const char *bar(struct asynet_run *run, const struct chart *chart, const struct mutex_stay *stay)
{
    int asked = column_of(chart, stay->asked_us), entered = column_of(chart, stay->entered_us);
    const char *text = "";

    if (stay->entered_us != ASYNET_NONE && stay->left_us == ASYNET_NONE && crashed_inside(run, stay))
        return asynet_text(run, "%*s█ crashed inside", entered, "");
    for (int column = 0;
         column < BAR_COLUMNS && (column <= entered || column < column_of(chart, stay->left_us)); column++)
        text = asynet_text(run, "%s%s", text, column < asked ? " " : column < entered ? "·" : "█");
    return text;
}

static const char *moment(struct asynet_run *run, int64_t time_us)
{
    return time_us == ASYNET_NONE ? "-" : asynet_duration(run, time_us);
}

static void draw(struct asynet_run *run, const struct chart *chart)
{
    asynet_blank_line(run);
    asynet_say(run, "%s %10s %10s %10s   · waiting  █ inside",
               asynet_padded(run, "node", chart->name_columns), "asked", "entered", "left");
    for (const struct mutex_stay *stay = chart->rows; stay < chart->rows + chart->count; stay++)
        asynet_say(run, "%s %10s %10s %10s   %s",
                   asynet_padded(run, asynet_name(run, stay->node), chart->name_columns),
                   moment(run, stay->asked_us), moment(run, stay->entered_us), moment(run, stay->left_us),
                   bar(run, chart, stay));
}

void mutex_report(struct asynet_run *run)
{
    const struct mutex_history *history = mutex_history(run);
    const struct mutex_stay *stays = history->stays.at;
    struct chart chart = {.name_columns = asynet_columns("node"), .end_us = 1};
    int entries = history->stays.count, clash = 0, waiting = 0;

    while (clash < entries && stays[clash].rival == ASYNET_NO_NODE)
        clash++;

    /* The chart begins late enough to show the first clash. */
    int first = clash < entries && clash >= STAYS_SHOWN ? clash + 1 - STAYS_SHOWN : 0;

    for (int i = first; i < entries && chart.count < STAYS_SHOWN; i++)
        add_row(run, &chart, stays[i]);
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (mutex_waits(run, id) && waiting++ < WAITERS_SHOWN)
            add_row(run, &chart, (struct mutex_stay){id, history->asked_us[id], ASYNET_NONE, ASYNET_NONE});

    if (clash < entries)
        asynet_say(run, "Two holders: at %s node %s entered while %s was inside.",
                   asynet_duration(run, stays[clash].entered_us), asynet_name(run, stays[clash].node),
                   asynet_name(run, stays[clash].rival));
    else if (waiting)
        asynet_say(run, "%s: %s served, %s still waiting.",
                   asynet_came_to_rest(run) ? "Safe, but stuck" : "Safe so far",
                   asynet_count(run, entries, "request"), asynet_count(run, waiting, "node"));
    else if (!entries)
        asynet_say(run, "No node entered the critical section.");
    else
        asynet_say(run, "%s served, one at a time.", asynet_count(run, entries, "request"));
    if (chart.count)
        draw(run, &chart);
    if (entries + waiting > chart.count)
        asynet_say(run, "… and %s", asynet_count(run, entries + waiting - chart.count, "other request"));
}
