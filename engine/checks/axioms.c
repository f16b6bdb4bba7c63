#include "engine/checks/axioms.h"

#include <assert.h>
#include <inttypes.h>

#include "base/units.h"
#include "engine/checks/verdicts.h"
#include "engine/checks/witnesses.h"
#include "engine/node/stable.h"
#include "engine/world/flight.h"

static const char *const axiom_statements[AXIOMS] = {
    "every message received was sent",
    "every message sent is received",
    "none is received twice",
    "they are received in the order sent",
};

/* There must be one. A loss is known only long after it, so the log is not in the order of the steps. */
static const struct mishap *first_mishap(const struct world *world, enum mishap_kind kind)
{
    const struct mishap *first = NULL;

    for (size_t i = 0; i < world->mishaps.count; i++) {
        const struct mishap *mishap = &world->mishaps.at[i];

        if (mishap->kind == kind && !mishap->is_mended && (!first || mishap->step < first->step))
            first = mishap;
    }
    assert(first);
    return first;
}

static const char *tell_mishaps(struct asynet_run *run, enum mishap_kind kind)
{
    const struct mishap *first = first_mishap(&run->world, kind);
    int64_t others = run->world.mishap_counts[kind] - 1;

    return asynet_text(run, "%s %s (step %" PRId64 ")%s", witness_offer_mishap(run, first), first->what,
                       first->step,
                       others ? asynet_text(run, ", and %s more", show_number(others).text) : "");
}

static const char *tell_remainder(struct asynet_run *run, int64_t count, const char *what)
{
    return count ? asynet_text(run, "; %s %s", show_number(count).text, what) : "";
}

static bool was_unreliable(const struct world *world)
{
    for (int axiom = 0; axiom < AXIOMS; axiom++)
        if (world->mishap_counts[axiom])
            return true;
    return false;
}

void judge_channels(struct asynet_run *run)
{
    const struct world *world = &run->world;
    const char *broken = NULL;
    int64_t step = NEVER, sent = asynet_sent(run) + asynet_markers_sent(run);

    if (world->setup->algorithm->model.tolerates & ASYNET_RAW_CHANNEL) {
        asynet_fact_bool(run, "fifo_channels", !was_unreliable(world));
        asynet_fact(run, "lost_messages", world->mishap_counts[MISHAP_LOSS]);
        return;
    }
    verdict_add(run, (struct asynet_property){.name = "fifo-channels"});
    for (enum mishap_kind axiom = 0; axiom < AXIOMS; axiom++) {
        if (!world->mishap_counts[axiom])
            continue;
        broken =
            asynet_text(run, "%s%saxiom %d, \"%s\", is broken: %s", broken ? broken : "", broken ? "; " : "",
                        axiom + 1, axiom_statements[axiom], tell_mishaps(run, axiom));
        step = least(step, first_mishap(world, axiom)->step);
    }
    if (broken)
        witnesses_attach(run, &run->verdicts.at[run->current], broken, step);
    else
        (world->certain || (run->stopped && world->doubtful) ? asynet_undecided : asynet_holds)(
            run, "%s sent, %s delivered, once each and in order%s%s%s", show_number(sent).text,
            show_number(world->delivered).text,
            tell_remainder(run, world->lost_to_crashes, "lost with a crashed node"),
            tell_remainder(run, world->mishap_counts[MISHAP_CUT_OFF], "behind a cut link"),
            tell_remainder(run,
                           most(0, sent - world->delivered - world->lost_to_crashes -
                                       world->mishap_counts[MISHAP_CUT_OFF]),
                           "still on the way"));
}

/* A message on the wrong side of the cut is noticed when it is handled. Some never are, or are twice. */
static const char *doubt_about_cut(struct asynet_run *run)
{
    const struct world *world = &run->world;

    if (world->forgetful != ASYNET_NO_NODE)
        return asynet_text(run, "node %s restarted after the snapshot began, and knows nothing of it",
                           asynet_name(run, world->forgetful));
    if (world->mishap_counts[MISHAP_LOSS] || world->mishap_counts[MISHAP_DUPLICATE] ||
        world->mishap_counts[MISHAP_LATENESS])
        return "messages were lost, late or repeated, so the record may have too few or too many";
    for (int32_t arc = 0; world->setup->raw && arc < world->setup->links.arc_count; arc++)
        for (const struct message *message = world->oldest[arc]; message;
             message = world_next_in_flight(world, message))
            if (message->view.type < world->setup->own_messages && message->colour < world->snapshots)
                return "a message from before the cut is still on its way";
    return NULL;
}

void judge_snapshot(struct asynet_run *run)
{
    const struct world *world = &run->world;
    int64_t caught = 0;

    if (!world->snapshots)
        return;
    verdict_add(run, (struct asynet_property){.name = "consistent-cut"});
    if (world->mishap_counts[MISHAP_BROKEN_CUT]) {
        witnesses_attach(run, &run->verdicts.at[run->current], tell_mishaps(run, MISHAP_BROKEN_CUT),
                         first_mishap(world, MISHAP_BROKEN_CUT)->step);
        return;
    }

    const char *doubt = doubt_about_cut(run);

    if (doubt) {
        asynet_undecided(run, "%s", doubt);
        return;
    }
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct asynet_cut *cut = asynet_cut_of(run, id);

        if (!cut || cut->number != world->snapshots || !cut->complete) {
            asynet_undecided(run, "snapshot %d did not complete at node %s", world->snapshots,
                             asynet_name(run, id));
            return;
        }
        caught += cut->message_count;
    }
    asynet_holds(run, "%s recorded %s and %s in flight, with %s%s",
                 world->snapshots > 1 ? asynet_text(run, "the last of %d snapshots", world->snapshots)
                                      : "the snapshot",
                 asynet_count(run, asynet_nodes(run), "node"), asynet_count(run, caught, "message"),
                 asynet_count(run, asynet_markers_sent(run), "marker"),
                 world->snapshots > 1 ? " in all" : "");
}

/* Whether a link is cut now, and none of the faults that are still planned would mend it. */
static bool stays_cut(struct asynet_run *run)
{
    const struct world *world = &run->world;
    int32_t arcs = world->setup->links.arc_count, cut = 0;
    int32_t *cut_arcs = asynet_check_scratch(run, (size_t)arcs, sizeof *cut_arcs);
    struct conditions future;

    for (int32_t arc = 0; arc < arcs; arc++)
        if (conditions_is_severed(world_conditions(world), arc))
            cut_arcs[cut++] = arc;
    conditions_init(&future, world->setup);
    while (cut && conditions_next_fault(&future) != NEVER) {
        conditions_advance(&future);
        for (int32_t i = cut; future.applied > world_conditions(world)->applied && i--;)
            if (!conditions_is_severed(&future, cut_arcs[i]))
                cut_arcs[i] = cut_arcs[--cut];
    }
    conditions_free(&future);
    return cut > 0;
}

static asynet_id first_node(struct asynet_run *run, bool (*is)(const struct asynet_run *run, asynet_id id))
{
    for (asynet_id id = 0;
         (run->world.setup->node_faults || run->world.fault_count) && id < asynet_nodes(run); id++)
        if (is(run, id))
            return id;
    return ASYNET_NO_NODE;
}

static bool has_restarted(const struct asynet_run *run, asynet_id id)
{
    return asynet_restarts(run, id) > 0;
}

/* What must be true of live nodes in the end is trivially true when there are none. */
static void doubt_liveness_if_all_are_down(struct asynet_run *run)
{
    if (first_node(run, asynet_is_up) != ASYNET_NO_NODE || !run->world.crashed.count)
        return;
    for (run->current = 0; run->current < run->verdicts.count; run->current++) {
        const struct verdict *verdict = &run->verdicts.at[run->current];

        if (verdict->property.flags & ASYNET_LIVENESS && verdict->outcome == HOLDS)
            asynet_undecided(run, "every node is down, so there was nothing to check");
    }
}

/* A snapshot tolerates less than the algorithm under it may. */
static void judge_snapshot_model(struct asynet_run *run)
{
    const struct world *world = &run->world;
    unsigned tolerates = stable_tolerance(world->setup);

    if (world->forgetful != ASYNET_NO_NODE && tolerates & (ASYNET_RESTARTS | ASYNET_TRAITORS))
        asynet_assumption_broken(run, "no node restarts once a snapshot has begun, but node %s did",
                                 asynet_name(run, world->forgetful));
    if (world->snapshots && tolerates & ASYNET_RAW_CHANNEL &&
        (was_unreliable(world) || world->mishap_counts[MISHAP_LATENESS]))
        asynet_assumption_broken(run, "a snapshot has reliable FIFO channels, but these were not");
}

void judge_model(struct asynet_run *run)
{
    const struct world *world = &run->world;
    const struct asynet_model *model = &world->setup->algorithm->model;
    asynet_id restarted = first_node(run, has_restarted), traitor = first_node(run, asynet_is_byzantine);
    asynet_id paused = first_node(run, asynet_is_paused);

    doubt_liveness_if_all_are_down(run);
    if (world->crashed.count && !(stable_tolerance(world->setup) & (ASYNET_CRASHES | ASYNET_TRAITORS)))
        asynet_assumption_broken(run, "no node crashes, but node %s did",
                                 asynet_name(run, world->crashed.at[0]));
    else if (restarted != ASYNET_NO_NODE &&
             !(stable_tolerance(world->setup) & (ASYNET_RESTARTS | ASYNET_TRAITORS)))
        asynet_assumption_broken(run, "a crashed node stays down, but node %s restarted",
                                 asynet_name(run, restarted));
    if (traitor != ASYNET_NO_NODE && !(model->tolerates & ASYNET_TRAITORS))
        asynet_assumption_broken(run, "every node follows the algorithm, but node %s is Byzantine",
                                 asynet_name(run, traitor));
    if (paused != ASYNET_NO_NODE && !run->stopped)
        asynet_assumption_broken(run, "a node that is up goes on in the end, but node %s stayed paused",
                                 asynet_name(run, paused));
    if (!(model->tolerates & ASYNET_PARTITIONS) && world->was_cut && stays_cut(run))
        asynet_assumption_broken(run, "every link delivers in the end, but some stayed cut");
    if (!(model->tolerates & ASYNET_RAW_CHANNEL) && was_unreliable(world))
        asynet_assumption_broken(run, "channels are reliable and FIFO, but these were not");
    if (!(model->tolerates & ASYNET_RAW_CHANNEL) && world->mishap_counts[MISHAP_LATENESS])
        asynet_assumption_broken(run, "synchrony, with rounds of %s: %s",
                                 show_duration(world->setup->round_time_us).text,
                                 tell_mishaps(run, MISHAP_LATENESS));
    judge_snapshot_model(run);
}
