#include "algorithms/common/progress.h"

#include <inttypes.h>

enum { ROWS = 10, BAR_COLUMNS = 40 };

struct progress progress_count(struct asynet_run *run,
                               int64_t (*round_of)(struct asynet_run *run, asynet_id id))
{
    int64_t *rounds = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *rounds);
    int last = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        rounds[id] = round_of(run, id);
        if (rounds[id] != ASYNET_NONE && rounds[id] > last)
            last = (int)rounds[id];
    }

    int64_t *counts = asynet_check_scratch(run, (size_t)last + 1, sizeof *counts);

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (rounds[id] != ASYNET_NONE)
            counts[rounds[id]]++;
    for (int round = 1; round <= last; round++)
        counts[round] += counts[round - 1];
    return (struct progress){last, counts};
}

int progress_next_row(int row, int last)
{
    int next = row + 1 + (last - 1) / ROWS;

    return row < last && next > last ? last : next;
}

void progress_draw(struct asynet_run *run, struct progress progress, const char *that)
{
    int nodes = asynet_nodes(run), columns = nodes < BAR_COLUMNS ? nodes : BAR_COLUMNS;

    asynet_blank_line(run);
    asynet_say(run, "round   nodes that %s", that);
    for (int round = 0; round <= progress.last; round = progress_next_row(round, progress.last)) {
        const char *bar = "";

        for (int column = 1; column <= columns; column++)
            bar = asynet_text(run, "%s%s", bar,
                              progress.counts[round] * columns >= (int64_t)column * nodes ? "█" : "·");
        asynet_say(run, "%5d   %s %" PRId64, round, bar, progress.counts[round]);
    }
}
