#include "algorithms/order/shared/table.h"

enum {
    ROWS = 10,
    ROW_COLUMNS = 76, /* leaves room for the name of a node, and a remark */
};

const char *order_label(struct asynet_run *run, asynet_id id, int number)
{
    return asynet_text(run, "%s#%d", asynet_name(run, id), number);
}

static const char *remark(const struct asynet_run *run, asynet_id id)
{
    if (!asynet_is_up(run, id))
        return "   crashed";
    return asynet_restarts(run, id) ? "   restarted" : "";
}

void order_table(struct asynet_run *run, const char *heading, asynet_id notable,
                 const char *(*row)(struct asynet_run *run, asynet_id id))
{
    int rows = asynet_nodes(run) < ROWS ? asynet_nodes(run) : ROWS;
    int columns = asynet_columns("node");
    asynet_id shown[ROWS];

    for (int i = 0; i < rows; i++) {
        shown[i] = i == rows - 1 && notable > i ? notable : i;
        if (asynet_columns(asynet_name(run, shown[i])) > columns)
            columns = asynet_columns(asynet_name(run, shown[i]));
    }
    asynet_blank_line(run);
    asynet_say(run, "%s  %s", asynet_padded(run, "node", columns), heading);
    for (int i = 0; i < rows; i++)
        asynet_say(run, "%s  %s%s", asynet_padded(run, asynet_name(run, shown[i]), columns),
                   row(run, shown[i]), remark(run, shown[i]));
    if (rows < asynet_nodes(run))
        asynet_say(run, "… and %s", asynet_count(run, asynet_nodes(run) - rows, "other node"));
}

bool order_extend_row(struct asynet_run *run, const char **row, const char *word)
{
    bool fits = asynet_columns(*row) + asynet_columns(word) < ROW_COLUMNS;

    *row = asynet_text(run, "%s%s%s", *row, **row ? "  " : "", fits ? word : "…");
    return fits;
}
