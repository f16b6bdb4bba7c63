/* How well each clock was set, and why no better. */
#include <math.h>
#include <stdlib.h>

#include "algorithms/order/clock_sync/error.h"
#include "algorithms/order/shared/table.h"

/* One client, over the whole run. */
struct outcome {
    const struct asynet_note *latest;
    int64_t worst_us; /* the largest error since the first adjustment */
};

static void keep_if_worst(struct outcome *outcome, int64_t error_us)
{
    if (llabs(error_us) > llabs(outcome->worst_us))
        outcome->worst_us = error_us;
}

static struct outcome outcome_of(struct asynet_run *run, asynet_id id)
{
    struct outcome outcome = {0};
    int count;

    for (const struct asynet_note *note = asynet_notes(run, &count); count--; note++) {
        if (note->node != id)
            continue;
        if (outcome.latest && outcome.latest->restarts == note->restarts)
            keep_if_worst(&outcome, clock_error(run, outcome.latest, note->time_us));
        keep_if_worst(&outcome, clock_error(run, note, note->time_us));
        outcome.latest = note;
    }
    if (outcome.latest && outcome.latest->restarts != asynet_restarts(run, id))
        outcome.latest = NULL;
    else if (outcome.latest && asynet_is_up(run, id))
        keep_if_worst(&outcome, clock_error(run, outcome.latest, asynet_elapsed(run)));
    return outcome;
}

/* The clients that are up, at the end. */
struct summary {
    asynet_id worst; /* of those that were set */
    int64_t error_us;
    int unset;
    bool skewed;
};

static struct summary summarize(struct asynet_run *run)
{
    struct summary summary = {.worst = ASYNET_NO_NODE};
    const struct asynet_note **latest = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *latest);
    int count;

    for (const struct asynet_note *note = asynet_notes(run, &count); count--; note++)
        if (note->restarts == asynet_restarts(run, note->node))
            latest[note->node] = note;
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        summary.skewed |= clock_skew(run, id, 0) || clock_skew(run, id, asynet_elapsed(run));
        if (id == asynet_root_of(run) || !asynet_is_up(run, id))
            continue;
        if (!latest[id]) {
            summary.unset++;
            continue;
        }

        int64_t error_us = llabs(clock_error(run, latest[id], asynet_elapsed(run)));

        if (summary.worst == ASYNET_NO_NODE || error_us > summary.error_us) {
            summary.worst = id;
            summary.error_us = error_us;
        }
    }
    return summary;
}

void clock_sync_measure(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    int64_t messages = 2 * (int64_t)settings->exchanges * (asynet_nodes(run) - 1);
    struct summary summary = summarize(run);

    asynet_fact_real(run, "largest_error_ms",
                     summary.worst == ASYNET_NO_NODE ? NAN : (double)summary.error_us / ASYNET_MS);
    asynet_fact(run, "unset_clocks", summary.unset);
    asynet_expect_messages(run, messages, messages, "2 · exchanges · (n - 1)");
}

static const char *signed_duration(struct asynet_run *run, int64_t duration_us)
{
    return asynet_text(run, "%s%s", duration_us > 0 ? "+" : "", asynet_duration(run, duration_us));
}

#define ROW "%11s %11s %11s %11s %11s"

static const char *clock_row(struct asynet_run *run, asynet_id id)
{
    struct outcome outcome = outcome_of(run, id);
    int64_t end_us = asynet_elapsed(run);
    const char *uncorrected = signed_duration(run, clock_skew(run, id, end_us));

    if (id == asynet_root_of(run))
        return " the server";
    if (!outcome.latest)
        return asynet_text(run, "%11s   never set", uncorrected);

    const struct estimate *estimate = outcome.latest->body;

    return asynet_text(run, ROW, uncorrected, asynet_duration(run, estimate->round_trip_us),
                       signed_duration(run, clock_error(run, outcome.latest, end_us)),
                       asynet_duration(run, clock_error_bound(run, outcome.latest, end_us)),
                       signed_duration(run, outcome.worst_us));
}

static void explain_error(struct asynet_run *run, asynet_id id, bool skewed)
{
    const struct settings *settings = asynet_settings_of(run);
    int64_t forward_us = clock_forward_delay(run, id), back_us = clock_back_delay(run, id);
    int64_t drift_us = llabs(clock_skew(run, id, settings->period_us) - clock_skew(run, id, 0));

    if (forward_us != back_us)
        asynet_say(run, "Node %s cannot see that its two ways differ, and errs by (%s - %s) / 2 = %s.",
                   asynet_name(run, id), asynet_duration(run, forward_us), asynet_duration(run, back_us),
                   asynet_duration(run, (forward_us - back_us) / 2));
    else if (!skewed)
        asynet_say(run, "All agreed to begin with; skew one with --clock NODE:offset=40ms,drift=200ppm.");
    if (drift_us)
        asynet_say(run, "Node %s drifts by %s from one exchange to the next.", asynet_name(run, id),
                   asynet_duration(run, drift_us));
}

void clock_sync_report(struct asynet_run *run)
{
    struct summary summary = summarize(run);

    if (summary.unset)
        asynet_say(run, "%s got no reply from the server.", asynet_count(run, summary.unset, "client"));
    if (summary.worst != ASYNET_NO_NODE) {
        asynet_say(run, "Every %sclock is within %s of the server's at the end.",
                   summary.unset ? "other " : "", asynet_duration(run, summary.error_us));
        explain_error(run, summary.worst, summary.skewed);
    } else if (!summary.unset) {
        asynet_say(run, "The server has no client.");
    }
    order_table(run, asynet_text(run, ROW, "uncorrected", "round trip", "error", "bound", "worst error"),
                summary.worst, clock_row);
}
