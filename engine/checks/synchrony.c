#include "engine/checks/synchrony.h"

#include "base/units.h"
#include "engine/checks/verdicts.h"
#include "engine/node/layers/synchronizer.h"

static void judge_lateness(struct asynet_run *run)
{
    int64_t late = run->world.mishap_counts[MISHAP_LATENESS];

    verdict_add(run, (struct asynet_property){.name = "in-its-round"});
    if (late)
        asynet_violated(run, "%s came when the round was over", asynet_count(run, late, "message"));
    else
        asynet_holds(run, "no message came when its round was over");
}

/* The run ends once every node has begun an idle round. Some have gone further by then, so those rounds are
 * paid for in part. */
static void judge_overhead(struct asynet_run *run)
{
    const struct world *world = &run->world;
    const int64_t *sent = &world->sent[SYNCHRONIZER_MESSAGES(world->setup)];
    bool is_alpha = world->setup->synchronizer == BY_ALPHA;
    int64_t each_round = is_alpha ? asynet_edges(run) : 2 * (int64_t)(asynet_nodes(run) - 1),
            messages = world->delivered, signals = sent[SYNC_SAFE] + sent[SYNC_GO], ended = NEVER, begun = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        ended = least(ended, asynet_rounds_done(run, id));
        begun = most(begun, asynet_round(asynet_node(run, id)));
    }
    verdict_add(run, (struct asynet_property){.name = "overhead-count"});

    bool fits = sent[SYNC_ACK] == messages && signals >= ended * each_round && signals <= begun * each_round;

    (fits ? asynet_holds : asynet_violated)(
        run, "%s for %s, and %s, %s %s to %s: %s for each of %s to %s",
        asynet_count(run, sent[SYNC_ACK], "ack"), asynet_count(run, messages, "message"),
        asynet_count(run, signals, "other"), fits ? "within" : "against",
        show_number(ended * each_round).text, show_number(begun * each_round).text,
        is_alpha ? "2m" : "2(n - 1)", show_number(ended).text, asynet_count(run, begun, "round"));
}

void judge_synchronizer(struct asynet_run *run)
{
    if (!setup_has_synchronizer(run->world.setup))
        return;
    judge_lateness(run);
    if (!run->stopped)
        judge_overhead(run);
}
