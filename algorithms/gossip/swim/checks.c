/* Whether every crash becomes known, whether a live node is taken for dead, and what that costs. */
#include "algorithms/common/problem.h"
#include "algorithms/gossip/swim/state.h"

enum { CRASHES_SHOWN = 6 };

static const struct state *state_of(const struct asynet_run *run, asynet_id id)
{
    return asynet_state_of(run, id);
}

static bool is_running(const struct asynet_run *run, asynet_id id)
{
    return asynet_is_up(run, id) && !asynet_is_paused(run, id) && asynet_has_started(run, id);
}

/* A node's latest probe, as the network has treated it. */
struct trip {
    int32_t period;
    asynet_id target;
    bool is_on_the_way; /* its ping, or the ack to that */
};

static const struct asynet_record trip_record = ASYNET_RECORD(
    struct trip, ASYNET_FIELD(struct trip, period, ASYNET_INT),
    ASYNET_FIELD(struct trip, target, ASYNET_NODE), ASYNET_FIELD(struct trip, is_on_the_way, ASYNET_BOOL));

struct watch {
    struct trip *trips;
    bool was_untimely;   /* some ping to a live node, or its ack, missed its period */
    bool was_inaccurate; /* before that */
    bool *wronged;       /* declared dead, though it had not crashed */
    int64_t periods;     /* begun, by all nodes together */

    /* A search makes no copies of messages, and so need not see these. */
    int64_t latest_message, copies;
    ASYNET_LIST(bool) delivered;
    int64_t calm_since_us;
};

static const struct asynet_record watch_record = ASYNET_RECORD(
    struct watch, ASYNET_PER_NODE(struct watch, trips, ASYNET_STRUCT, .record = &trip_record),
    ASYNET_FIELD(struct watch, was_untimely, ASYNET_BOOL),
    ASYNET_FIELD(struct watch, was_inaccurate, ASYNET_BOOL),
    ASYNET_PER_NODE(struct watch, wronged, ASYNET_BOOL), ASYNET_FIELD(struct watch, periods, ASYNET_INT),
    ASYNET_FIELD(struct watch, latest_message, ASYNET_INT, .hidden = true),
    ASYNET_FIELD(struct watch, copies, ASYNET_INT, .hidden = true),
    ASYNET_LIST_OF(struct watch, delivered, ASYNET_BOOL, .hidden = true),
    ASYNET_FIELD(struct watch, calm_since_us, ASYNET_MAYBE, .hidden = true));

/* A ping that its target ignores is no fault of the network. */
static void follow_message(struct asynet_run *run, struct watch *watch, const struct asynet_message *message)
{
    const struct probe *probe = message->body;
    struct trip *trip = &watch->trips[probe->origin];
    bool was_answered = asynet_latest_message_number(run) > watch->latest_message;
    int64_t number = asynet_message_number(message);

    while (watch->delivered.count <= number)
        asynet_append(&watch->delivered, NULL);
    watch->copies += watch->delivered.at[number];
    watch->delivered.at[number] = true;
    if (probe->period != trip->period)
        return;
    if (message->type == ACK
            ? message->to == probe->origin
            : message->type == PING && !was_answered && !asynet_is_byzantine(run, message->to))
        trip->is_on_the_way = false;
}

void swim_observe(struct asynet_run *run)
{
    struct watch *watch = asynet_memory(run, &watch_record);
    const struct asynet_step *step = asynet_step(run);
    const struct state *state = state_of(run, step->node);
    struct trip *trip = &watch->trips[step->node];

    if (step->message)
        follow_message(run, watch, step->message);
    watch->latest_message = asynet_latest_message_number(run);
    if (state->period == trip->period)
        return;
    watch->was_untimely |= trip->is_on_the_way && asynet_is_correct(run, trip->target);
    watch->periods++;
    *trip = (struct trip){state->period, state->target, state->target != ASYNET_NO_NODE};
}

/* A running node that still counts this one as a member, or no node. */
static asynet_id find_unaware(const struct asynet_run *run, asynet_id crashed)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (is_running(run, id) && state_of(run, id)->members[crashed])
            return id;
    return ASYNET_NO_NODE;
}

/* This is first asked after the run's last fault. Without any gossip a node probes each member within 2n
 * periods, and a suspicion runs out. Old news may clear it once, so the run is given up after twice that
 * time. */
bool swim_settled(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    struct watch *watch = asynet_memory(run, &watch_record);
    int64_t now_us = asynet_step(run)->time_us,
            patience = 2 * (2 * (int64_t)asynet_nodes(run) + settings->repeats + 2);

    if (watch->calm_since_us == ASYNET_NONE)
        watch->calm_since_us = now_us;
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (is_running(run, id) && state_of(run, id)->period <= settings->periods)
            return false;
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (!asynet_is_up(run, id) && find_unaware(run, id) != ASYNET_NO_NODE)
            return now_us - watch->calm_since_us >
                   patience * swim_period_us(settings) + asynet_largest_delay(run);
    return true;
}

static void check_completeness(struct asynet_run *run)
{
    bool any = false;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        asynet_id unaware = asynet_is_up(run, id) ? ASYNET_NO_NODE : find_unaware(run, id);

        any |= !asynet_is_up(run, id);
        if (unaware != ASYNET_NO_NODE)
            asynet_violated(run, "node %s still counts %s as a member, though that has crashed",
                            asynet_name(run, unaware), asynet_name(run, id));
    }
    if (!any)
        asynet_holds(run, "no node is down, so there was no crash to learn of");
}

static void check_accuracy(struct asynet_run *run)
{
    struct watch *watch = asynet_memory(run, &watch_record);
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);

    for (int i = asynet_step(run)->first_note; i < count; i++) {
        asynet_id member = ((const struct subject *)notes[i].body)->member;

        if (notes[i].type != CONFIRMED || !asynet_is_correct(run, member))
            continue;
        watch->wronged[member] = true;
        watch->was_inaccurate |= !watch->was_untimely;
        if (!watch->was_untimely)
            asynet_violated(run, "%s declared %s dead, which lives, though no ping or ack was lost or late",
                            problem_witness_note(run, &notes[i]), asynet_name(run, member));
    }
}

static int count_wronged(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);
    int count = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        count += watch->wronged[id];
    return count;
}

static bool has_excused_mistakes(struct asynet_run *run)
{
    return count_wronged(run) && !((const struct watch *)asynet_memory(run, &watch_record))->was_inaccurate;
}

static void conclude_accuracy(struct asynet_run *run)
{
    if (has_excused_mistakes(run))
        asynet_does_not_apply(run);
}

static double load_of(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);

    return watch->periods ? (double)asynet_sent(run) / (double)watch->periods : 0;
}

/* Each helper costs a request, a ping and two acks. A copy of a request sets off three more messages. */
static void check_load(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    const struct watch *watch = asynet_memory(run, &watch_record);
    int most = 2 + 4 * settings->k;

    if (asynet_sent(run) > most * watch->periods + 3 * watch->copies)
        asynet_violated(run, "%.2f messages for each node and period are more than 2 + 4k = %d", load_of(run),
                        most);
}

static void conclude_load(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);

    asynet_holds(run, "%.2f messages for each node and period, within 2 + 4k = %d%s", load_of(run),
                 2 + 4 * ((const struct settings *)asynet_settings_of(run))->k,
                 watch->copies ? " but for the answers to copies" : "");
}

const struct asynet_property swim_properties[] = {
    {"completeness", "in the end every live node has removed each crashed one", NULL, check_completeness,
     ASYNET_LIVENESS},
    {"accuracy", "where no ping or ack is lost or late, no live node is declared dead", check_accuracy,
     conclude_accuracy, 0},
    {"level-load", "at most 2 + 4k messages for each node and period, whatever n is", check_load,
     conclude_load, 0},
    {0},
};

/* How the news of one crash went round. A time is ASYNET_NONE if that never happened. */
struct news {
    asynet_id finder;
    int64_t detected_us; /* from the crash until the first node suspects or removes it */
    int64_t spread_us;   /* from then until every running node has */
    int64_t removed_us;  /* from the crash until all have removed it */
};

static struct news follow_news(struct asynet_run *run, asynet_id crashed)
{
    bool *has_heard = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *has_heard);
    struct news news = {ASYNET_NO_NODE, ASYNET_NONE};
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);

    for (const struct asynet_note *note = notes; count && note < notes + count; note++) {
        int64_t after_us = note->time_us - asynet_crash_time(run, crashed);

        if (note->type == REFUTED || ((const struct subject *)note->body)->member != crashed || after_us < 0)
            continue;
        if (news.finder == ASYNET_NO_NODE)
            news = (struct news){note->node, after_us};
        if (!has_heard[note->node] && is_running(run, note->node))
            news.spread_us = after_us - news.detected_us;
        if (note->type == CONFIRMED)
            news.removed_us = after_us;
        has_heard[note->node] = true;
    }
    if (news.finder == ASYNET_NO_NODE || find_unaware(run, crashed) != ASYNET_NO_NODE)
        news.spread_us = news.removed_us = ASYNET_NONE;
    return news;
}

static void state_time(struct asynet_run *run, const char *name, int64_t time_us)
{
    if (time_us < 0 || time_us == ASYNET_NONE)
        asynet_fact(run, name, ASYNET_NONE);
    else
        asynet_fact_real(run, name, (double)time_us / ASYNET_MS);
}

static int count_notes(struct asynet_run *run, int type)
{
    int count, found = 0;
    const struct asynet_note *notes = asynet_notes(run, &count);

    for (int i = 0; i < count; i++)
        found += notes[i].type == type;
    return found;
}

/* Of several crashes, the slowest counts. */
void swim_measure(struct asynet_run *run)
{
    struct news worst = {.detected_us = -1, .spread_us = -1, .removed_us = -1};

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        struct news news = asynet_is_up(run, id) ? worst : follow_news(run, id);

        worst.detected_us = news.detected_us > worst.detected_us ? news.detected_us : worst.detected_us;
        worst.spread_us = news.spread_us > worst.spread_us ? news.spread_us : worst.spread_us;
        worst.removed_us = news.removed_us > worst.removed_us ? news.removed_us : worst.removed_us;
    }
    asynet_fact_real(run, "load", load_of(run));
    state_time(run, "detected_ms", worst.detected_us);
    state_time(run, "spread_ms", worst.spread_us);
    state_time(run, "removed_ms", worst.removed_us);
    asynet_fact(run, "false_positives", count_wronged(run));
    asynet_fact(run, "refutations", count_notes(run, REFUTED));
    if (has_excused_mistakes(run))
        asynet_assumption_broken(
            run, "pings and acks arrive within their period, but some did not, so accuracy is not claimed");
}

static void tell_crash(struct asynet_run *run, asynet_id crashed)
{
    struct news news = follow_news(run, crashed);
    int running = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        running += is_running(run, id);
    if (news.removed_us == ASYNET_NONE) {
        asynet_say(run, "Node %s crashed, and %s.", asynet_name(run, crashed),
                   find_unaware(run, crashed) == ASYNET_NO_NODE ? "no live node had it as a member by then"
                                                                : "not all have removed it");
        return;
    }
    asynet_say(run, "All %s removed node %s within %s of its crash.", asynet_count(run, running, "live node"),
               asynet_name(run, crashed), asynet_duration(run, news.removed_us));
    asynet_say(run, "  Node %s noticed it first, after %s, and all had heard %s later.",
               asynet_name(run, news.finder), asynet_duration(run, news.detected_us),
               asynet_duration(run, news.spread_us));
}

void swim_report(struct asynet_run *run)
{
    int down = 0, wronged = count_wronged(run), refutations = count_notes(run, REFUTED);

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (!asynet_is_up(run, id) && down++ < CRASHES_SHOWN)
            tell_crash(run, id);
    if (down > CRASHES_SHOWN)
        asynet_say(run, "… and %d more crashed.", down - CRASHES_SHOWN);
    if (wronged)
        asynet_say(run, "%s %s declared dead.", asynet_count(run, wronged, "live node"),
                   wronged == 1 ? "was" : "were");
    else if (!count_notes(run, SUSPECTED) && !count_notes(run, CONFIRMED))
        asynet_say(run, "Nobody was suspected.");
    else
        asynet_say(run, "No live node was declared dead.");
    if (refutations)
        asynet_say(run, "Suspects cleared themselves %s.", asynet_count(run, refutations, "time"));
    asynet_blank_line(run);
    asynet_say(run, "Each node sent %.2f messages in a period of %s; all together asked for %s.",
               load_of(run), asynet_duration(run, swim_period_us(asynet_settings_of(run))),
               asynet_count(run, asynet_sent_of_type(run, PING_REQ), "indirect ping"));
}
