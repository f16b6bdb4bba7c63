/* The five properties of figure 3. Each is checked after every step, for the node that took it, against what
 * the observer remembers. So a restart excuses nothing. */
#include <string.h>

#include "algorithms/storage/raft/state.h"

struct reign {
    int term;
    asynet_id leader;
    int64_t step; /* in which it began */
};

static const struct asynet_record reign_record =
    ASYNET_RECORD(struct reign, ASYNET_FIELD(struct reign, term, ASYNET_INT),
                  ASYNET_FIELD(struct reign, leader, ASYNET_NODE),
                  ASYNET_FIELD(struct reign, step, ASYNET_INT, .hidden = true));

/* An entry, and who was the first to commit it. */
struct commitment {
    struct entry entry;
    asynet_id node;
    int term;
    int64_t step;
};

static const struct asynet_record commitment_record = ASYNET_RECORD(
    struct commitment, ASYNET_FIELD(struct commitment, entry, ASYNET_STRUCT, .record = &entry_record),
    ASYNET_FIELD(struct commitment, node, ASYNET_NODE), ASYNET_FIELD(struct commitment, term, ASYNET_INT),
    ASYNET_FIELD(struct commitment, step, ASYNET_INT, .hidden = true));

/* A node, as it was after its latest step. */
struct sighting {
    entry_list log;
    int applied;
    int led_term; /* or 0 */
};

static const struct asynet_record sighting_record = ASYNET_RECORD(
    struct sighting, ASYNET_LIST_OF(struct sighting, log, ASYNET_STRUCT, .record = &entry_record),
    ASYNET_FIELD(struct sighting, applied, ASYNET_INT), ASYNET_FIELD(struct sighting, led_term, ASYNET_INT));

struct watch {
    ASYNET_LIST(struct reign) reigns;
    ASYNET_LIST(struct commitment) commitments; /* by index */
    struct sighting *nodes;

    /* What the latest step did. */
    int unchanged;      /* entries, from the first on */
    int applied_before; /* entries */
    bool has_won;       /* an election */
    bool has_removed;   /* an entry, as the leader that it still is */
};

static const struct asynet_record watch_record = ASYNET_RECORD(
    struct watch, ASYNET_LIST_OF(struct watch, reigns, ASYNET_STRUCT, .record = &reign_record),
    ASYNET_LIST_OF(struct watch, commitments, ASYNET_STRUCT, .record = &commitment_record),
    ASYNET_PER_NODE(struct watch, nodes, ASYNET_STRUCT, .record = &sighting_record, .hidden = true),
    ASYNET_FIELD(struct watch, unchanged, ASYNET_INT, .hidden = true),
    ASYNET_FIELD(struct watch, applied_before, ASYNET_INT, .hidden = true),
    ASYNET_FIELD(struct watch, has_won, ASYNET_BOOL, .hidden = true),
    ASYNET_FIELD(struct watch, has_removed, ASYNET_BOOL, .hidden = true));

static bool is_same_entry(const struct entry *one, const struct entry *other)
{
    const struct command *a = &one->command, *b = &other->command;

    return one->term == other->term && a->client == b->client && a->serial == b->serial &&
           a->operation.function == b->operation.function &&
           strcmp(a->operation.key, b->operation.key) == 0 &&
           strcmp(a->operation.value, b->operation.value) == 0;
}

static int count_unchanged(const entry_list *before, const entry_list *now)
{
    int shorter = before->count < now->count ? before->count : now->count, count = 0;

    if (!shorter || memcmp(before->at, now->at, (size_t)shorter * sizeof *now->at) == 0)
        return shorter;
    while (count < shorter && is_same_entry(&before->at[count], &now->at[count]))
        count++;
    return count;
}

void raft_observe(struct asynet_run *run)
{
    const struct asynet_step *step = asynet_step(run);
    const struct state *state = asynet_state_of(run, step->node);
    struct watch *watch = asynet_memory(run, &watch_record);
    struct sighting *seen = &watch->nodes[step->node];
    int led_term = state->role == LEADER ? state->term : 0;

    storage_observe(run);
    watch->unchanged = count_unchanged(&seen->log, &state->log);
    watch->applied_before = seen->applied;
    watch->has_won = led_term && led_term != seen->led_term;
    watch->has_removed = led_term && !watch->has_won && watch->unchanged < seen->log.count;
    if (watch->has_won)
        asynet_append(&watch->reigns, &(struct reign){led_term, step->node, step->number});
    for (int i = watch->commitments.count; i < state->committed && i < state->log.count; i++)
        asynet_append(&watch->commitments,
                      &(struct commitment){state->log.at[i], step->node, state->term, step->number});

    while (seen->log.count > watch->unchanged)
        asynet_remove(&seen->log, seen->log.count - 1);
    while (seen->log.count < state->log.count)
        asynet_append(&seen->log, &state->log.at[seen->log.count]);
    seen->applied = state->applied;
    seen->led_term = led_term;
}

int raft_committed_entries(struct asynet_run *run)
{
    return ((const struct watch *)asynet_memory(run, &watch_record))->commitments.count;
}

int raft_elections_won(struct asynet_run *run)
{
    return ((const struct watch *)asynet_memory(run, &watch_record))->reigns.count;
}

/* "write x 1, of term 2" */
static const char *tell_entry(struct asynet_run *run, const struct entry *entry)
{
    const struct operation *operation = &entry->command.operation;
    const char *words = operation->function == OPERATION_READ
                            ? asynet_text(run, "read %s", operation->key)
                            : asynet_text(run, "write %s %s", operation->key, operation->value);

    return asynet_text(run, "%s, of term %d", words, entry->term);
}

static const char *witness(struct asynet_run *run, asynet_id id, int64_t step)
{
    return asynet_witness_step(run, id, step, asynet_text(run, "node %s", asynet_name(run, id)));
}

static void check_election_safety(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);

    if (!watch->has_won)
        return;

    const struct reign *latest = &watch->reigns.at[watch->reigns.count - 1];

    for (const struct reign *reign = watch->reigns.at; reign < latest; reign++)
        if (reign->term == latest->term && reign->leader != latest->leader) {
            asynet_violated(run, "term %d has two leaders: %s and %s", reign->term,
                            witness(run, reign->leader, reign->step),
                            witness(run, latest->leader, latest->step));
            return;
        }
}

static void check_leader_append_only(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);
    asynet_id id = asynet_step(run)->node;

    if (watch->has_removed)
        asynet_violated(run, "node %s changed or removed its entry %d while it led term %d",
                        asynet_name(run, id), watch->unchanged + 1, watch->nodes[id].led_term);
}

/* The same entry, after one of the same term: by induction, the logs are then the same up to it. */
static bool match_at(const entry_list *one, const entry_list *other, int index)
{
    return is_same_entry(&one->at[index - 1], &other->at[index - 1]) &&
           term_at(one, index - 1) == term_at(other, index - 1);
}

static void check_log_matching(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);
    asynet_id id = asynet_step(run)->node;
    const entry_list *log = &watch->nodes[id].log;

    for (int index = watch->unchanged + 1; index <= log->count; index++)
        for (asynet_id other = 0; other < asynet_nodes(run); other++) {
            const entry_list *others = &watch->nodes[other].log;

            if (index <= others->count && term_at(others, index) == term_at(log, index) &&
                !match_at(log, others, index)) {
                asynet_violated(
                    run, "nodes %s and %s each have an entry %d of term %d, but their logs differ up to it",
                    asynet_name(run, other), asynet_name(run, id), index, term_at(log, index));
                return;
            }
        }
}

static void require_entries(struct asynet_run *run, asynet_id leader, int first_index)
{
    const struct watch *watch = asynet_memory(run, &watch_record);
    const struct sighting *seen = &watch->nodes[leader];

    for (int index = first_index; seen->led_term && index <= watch->commitments.count; index++) {
        const struct commitment *commitment = &watch->commitments.at[index - 1];

        if (commitment->term < seen->led_term &&
            (index > seen->log.count || !is_same_entry(&seen->log.at[index - 1], &commitment->entry))) {
            asynet_violated(run, "node %s leads term %d without entry %d (%s), which %s committed in term %d",
                            asynet_name(run, leader), seen->led_term, index,
                            tell_entry(run, &commitment->entry),
                            witness(run, commitment->node, commitment->step), commitment->term);
            return;
        }
    }
}

/* An old leader may commit an entry after a new one is elected. */
static void check_leader_completeness(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);
    const struct asynet_step *step = asynet_step(run);
    int first_new = watch->commitments.count + 1;

    require_entries(run, step->node, watch->has_won ? 1 : watch->unchanged + 1);
    while (first_new > 1 && watch->commitments.at[first_new - 2].step == step->number)
        first_new--;
    for (asynet_id id = 0; first_new <= watch->commitments.count && id < asynet_nodes(run); id++)
        require_entries(run, id, first_new);
}

static void check_state_machine_safety(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);
    asynet_id id = asynet_step(run)->node;
    const struct sighting *seen = &watch->nodes[id];

    for (int index = watch->applied_before + 1; index <= seen->applied; index++) {
        if (index > watch->commitments.count || index > seen->log.count) {
            asynet_violated(run, "node %s applies entry %d, which is not committed", asynet_name(run, id),
                            index);
            return;
        }

        const struct commitment *commitment = &watch->commitments.at[index - 1];

        if (!is_same_entry(&seen->log.at[index - 1], &commitment->entry)) {
            asynet_violated(run, "as entry %d node %s applies %s, where %s applied %s", index,
                            asynet_name(run, id), tell_entry(run, &seen->log.at[index - 1]),
                            witness(run, commitment->node, commitment->step),
                            tell_entry(run, &commitment->entry));
            return;
        }
    }
}

static void check_linearizable(struct asynet_run *run)
{
    storage_check_model(run, HISTORY_LINEARIZABLE, true);
}

static void admit_no_leader(struct asynet_run *run)
{
    if (!raft_elections_won(run))
        asynet_holds(run, "no node ever led");
}

static void admit_no_commit(struct asynet_run *run)
{
    if (!raft_committed_entries(run))
        asynet_holds(run, "no entry was ever committed");
}

const struct asynet_property raft_properties[] = {
    {"election-safety", "a term has at most one leader", check_election_safety, admit_no_leader},
    {"leader-append-only", "a leader never changes or removes an entry of its log", check_leader_append_only,
     admit_no_leader},
    {"log-matching", "logs that have an entry of the same index and term are the same up to it",
     check_log_matching, admit_no_leader},
    {"leader-completeness", "the leader of each later term has every committed entry",
     check_leader_completeness, admit_no_commit},
    {"state-machine-safety", "no two nodes apply different entries at one index", check_state_machine_safety,
     admit_no_commit},
    {"linearizable", "the clients see one copy, which each operation reaches while it lasts", NULL,
     check_linearizable},
    {0}};
