/* Holds each client's idea of the time against the server's clock, which no client can see. */
#include <math.h>

#include "algorithms/order/clock_sync/state.h"

enum { ROUNDING_US = 2 }; /* stamps are whole microseconds */

static int64_t magnitude(int64_t value)
{
    return value < 0 ? -value : value;
}

/* How fast a clock runs, where 1 is true time. */
static double pace(const struct asynet_run *run, asynet_id id)
{
    const int64_t span_us = INT64_C(1) << 44;

    return (double)(asynet_clock_of(run, id, span_us) - asynet_clock_of(run, id, 0)) / (double)span_us;
}

/* How far a clock is ahead of the server's, uncorrected. */
static int64_t skew(const struct asynet_run *run, asynet_id id, int64_t time_us)
{
    return asynet_clock_of(run, id, time_us) - asynet_clock_of(run, asynet_root_of(run), time_us);
}

static int64_t error_at(const struct asynet_run *run, const struct asynet_note *adjustment, int64_t time_us)
{
    const struct estimate *estimate = adjustment->body;

    return skew(run, adjustment->node, time_us) + estimate->offset_us;
}

static int64_t bound_at(const struct asynet_run *run, const struct asynet_note *adjustment, int64_t time_us)
{
    const struct estimate *estimate = adjustment->body;
    double drift = fabs(pace(run, asynet_root_of(run)) / pace(run, adjustment->node) - 1);
    int64_t age_us = asynet_clock_of(run, adjustment->node, time_us) - estimate->asked_us;

    return estimate->round_trip_us / 2 + llround(drift * (double)age_us);
}

static int64_t forward_delay(const struct asynet_run *run, asynet_id client)
{
    return asynet_delay(run, client, asynet_port_to(asynet_node(run, client), asynet_root_of(run)));
}

static int64_t back_delay(const struct asynet_run *run, asynet_id client)
{
    asynet_id server = asynet_root_of(run);

    return asynet_delay(run, server, asynet_port_to(asynet_node(run, server), client));
}

struct client {
    ASYNET_LIST(int64_t) asked_us; /* by its own clock */
};

struct clients {
    struct client *each;
};

static const struct asynet_record client_record =
    ASYNET_RECORD(struct client, ASYNET_LIST_OF(struct client, asked_us, ASYNET_DURATION));

static const struct asynet_record clients_record =
    ASYNET_RECORD(struct clients, ASYNET_PER_NODE(struct clients, each, ASYNET_STRUCT,
                                                  .record = &client_record, .hidden = true));

/* The bound grows with the round trip, so a client's word for that is not enough. */
static bool is_real_exchange(const struct client *client, const struct estimate *estimate, int64_t now_us)
{
    for (int i = client->asked_us.count; i--;)
        if (client->asked_us.at[i] == estimate->asked_us)
            return estimate->round_trip_us <= now_us - estimate->asked_us;
    return false;
}

/* Checking at each adjustment is enough: until the next, the error grows no faster than the bound. */
static void check_bound(struct asynet_run *run)
{
    if (!asynet_has_real_time(run)) {
        asynet_undecided(run, "the true time is not known across hosts");
        return;
    }

    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);
    const struct asynet_step *step = asynet_step(run);
    struct client *client = &((struct clients *)asynet_memory(run, &clients_record))->each[step->node];
    int64_t now_us = asynet_clock_of(run, step->node, step->time_us);

    if (!step->message)
        asynet_append(&client->asked_us, &now_us);
    for (int i = step->first_note; i < count; i++) {
        int64_t error_us = error_at(run, &notes[i], notes[i].time_us);
        int64_t bound_us = bound_at(run, &notes[i], notes[i].time_us);

        if (!is_real_exchange(client, notes[i].body, now_us))
            asynet_violated(run, "node %s claims a round trip that it did not make",
                            asynet_name(run, notes[i].node));
        else if (magnitude(error_us) > bound_us + ROUNDING_US)
            asynet_violated(run, "node %s is off by %s, where the bound is %s",
                            asynet_name(run, notes[i].node), asynet_duration(run, error_us),
                            asynet_duration(run, bound_us));
    }
}

static void word_bound(struct asynet_run *run)
{
    int count;

    asynet_notes(run, &count);
    if (!count)
        asynet_holds(run, "no clock was set, so none was set wrongly");
}

static void check_asymmetry(struct asynet_run *run)
{
    int count;

    if (!asynet_has_exact_time(run)) {
        asynet_does_not_apply(run);
        return;
    }
    for (const struct asynet_note *note = asynet_notes(run, &count); count--; note++) {
        int64_t forward_us = forward_delay(run, note->node), back_us = back_delay(run, note->node);
        int64_t error_us = error_at(run, note, note->time_us), expected_us = (forward_us - back_us) / 2;
        double drift = fabs(pace(run, note->node) - 1) + fabs(pace(run, asynet_root_of(run)) - 1);

        if (magnitude(error_us - expected_us) >
            llround(drift * (double)(forward_us + back_us)) + ROUNDING_US) {
            asynet_violated(run, "node %s was off by %s, where its delays explain %s",
                            asynet_name(run, note->node), asynet_duration(run, error_us),
                            asynet_duration(run, expected_us));
            return;
        }
    }
}

const struct asynet_property clock_sync_properties[] = {
    {"error-bound", "each error is at most half the round trip, plus drift", check_bound, word_bound},
    {"asymmetry", "with fixed delays each error is (forward - back) / 2, but for drift", NULL,
     check_asymmetry},
    {0},
};

/* One client, over the whole run. */
struct outcome {
    const struct asynet_note *latest;
    int64_t worst_us; /* the largest error since the first adjustment */
};

static void consider(struct outcome *outcome, int64_t error_us)
{
    if (magnitude(error_us) > magnitude(outcome->worst_us))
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
            consider(&outcome, error_at(run, outcome.latest, note->time_us));
        consider(&outcome, error_at(run, note, note->time_us));
        outcome.latest = note;
    }
    if (outcome.latest && outcome.latest->restarts != asynet_restarts(run, id))
        outcome.latest = NULL;
    else if (outcome.latest && asynet_is_up(run, id))
        consider(&outcome, error_at(run, outcome.latest, asynet_elapsed(run)));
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
        summary.skewed |= skew(run, id, 0) || skew(run, id, asynet_elapsed(run));
        if (id == asynet_root_of(run) || !asynet_is_up(run, id))
            continue;
        if (!latest[id]) {
            summary.unset++;
            continue;
        }

        int64_t error_us = magnitude(error_at(run, latest[id], asynet_elapsed(run)));

        if (summary.worst == ASYNET_NO_NODE || error_us > summary.error_us) {
            summary.worst = id;
            summary.error_us = error_us;
        }
    }
    return summary;
}

void clock_sync_measure(struct asynet_run *run)
{
    const struct clock_sync_settings *settings = asynet_settings_of(run);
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
    const char *uncorrected = signed_duration(run, skew(run, id, end_us));

    if (id == asynet_root_of(run))
        return " the server";
    if (!outcome.latest)
        return asynet_text(run, "%11s   never set", uncorrected);

    const struct estimate *estimate = outcome.latest->body;

    return asynet_text(run, ROW, uncorrected, asynet_duration(run, estimate->round_trip_us),
                       signed_duration(run, error_at(run, outcome.latest, end_us)),
                       asynet_duration(run, bound_at(run, outcome.latest, end_us)),
                       signed_duration(run, outcome.worst_us));
}

static void explain_error(struct asynet_run *run, asynet_id id, bool skewed)
{
    const struct clock_sync_settings *settings = asynet_settings_of(run);
    int64_t forward_us = forward_delay(run, id), back_us = back_delay(run, id);
    int64_t drift_us = magnitude(skew(run, id, settings->period_us) - skew(run, id, 0));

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
