/* Holds each client's idea of the time against the server's clock, which no client can see. */
#include <math.h>
#include <stdlib.h>

#include "algorithms/common/problem.h"
#include "algorithms/order/clock_sync/error.h"

enum { ROUNDING_US = 2 }; /* stamps are whole microseconds */

struct client {
    ASYNET_LIST(int64_t) asked_us; /* by its own clock */
};

static const struct asynet_record client_record =
    ASYNET_RECORD(struct client, ASYNET_LIST_OF(struct client, asked_us, ASYNET_DURATION));

struct clients {
    struct client *each;
};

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
        int64_t error_us = clock_error(run, &notes[i], notes[i].time_us);
        int64_t bound_us = clock_error_bound(run, &notes[i], notes[i].time_us);

        if (!is_real_exchange(client, notes[i].body, now_us))
            asynet_violated(run, "node %s claims a round trip that it did not make",
                            asynet_name(run, notes[i].node));
        else if (llabs(error_us) > bound_us + ROUNDING_US)
            asynet_violated(run, "node %s is off by %s, where the bound is %s",
                            asynet_name(run, notes[i].node), asynet_duration(run, error_us),
                            asynet_duration(run, bound_us));
    }
}

static void say_if_none_was_set(struct asynet_run *run)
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
        int64_t forward_us = clock_forward_delay(run, note->node),
                back_us = clock_back_delay(run, note->node);
        int64_t error_us = clock_error(run, note, note->time_us), expected_us = (forward_us - back_us) / 2;
        double drift = fabs(clock_pace(run, note->node) - 1) + fabs(clock_pace(run, asynet_root_of(run)) - 1);

        if (llabs(error_us - expected_us) > llround(drift * (double)(forward_us + back_us)) + ROUNDING_US) {
            asynet_violated(run, "%s was off by %s, where its delays explain %s",
                            problem_witness_note(run, note), asynet_duration(run, error_us),
                            asynet_duration(run, expected_us));
            return;
        }
    }
}

const struct asynet_property clock_sync_properties[] = {
    {"error-bound", "each error is at most half the round trip, plus drift", check_bound,
     say_if_none_was_set},
    {"asymmetry", "with fixed delays each error is (forward - back) / 2, but for drift", NULL,
     check_asymmetry},
    {0},
};
