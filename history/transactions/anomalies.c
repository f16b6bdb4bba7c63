#include <stdlib.h>

#include "base/units.h"
#include "history/transactions/inquiry.h"

const char *const isolation_names[] = {"strict-serializable", "serializable",     "snapshot-isolation",
                                       "read-committed",      "read-uncommitted", NULL};

/* The cycles that each level is the weakest to forbid. That of snapshot isolation is Cerone and Gotsman's. */
static const struct {
    unsigned kinds;
    bool spaced;
} forbidden[ISOLATIONS] = {
    [READ_UNCOMMITTED] = {WRITE_WRITE},
    [READ_COMMITTED] = {WRITE_WRITE | WRITE_READ},
    [SNAPSHOT_ISOLATION] = {WRITE_WRITE | WRITE_READ | READ_WRITE, .spaced = true},
    [SERIALIZABLE] = {WRITE_WRITE | WRITE_READ | READ_WRITE},
    [STRICT_SERIALIZABLE] = {WRITE_WRITE | WRITE_READ | READ_WRITE | READ_LATER_WRITE | REAL_TIME},
};

static const char *name_cycle(const struct cycle *cycle, bool spaced)
{
    int misses = 0, reads = 0;

    for (size_t i = 0; i < cycle->edges.count; i++) {
        misses += (cycle->edges.at[i].kind & (READ_WRITE | READ_LATER_WRITE)) != 0;
        reads += cycle->edges.at[i].kind == WRITE_READ;
    }
    if (misses > 1)
        return spaced ? "G-nonadjacent" : "G2";
    return misses ? "G-single" : reads ? "G1c" : "G0";
}

static const char *give_reason(const struct transactions *history, const struct edge *edge,
                               struct arena *arena)
{
    const char *claim = arena_format(arena, "before T%d", edge->to + 1);

    if (edge->kind == REAL_TIME)
        return arena_format(arena, "%s, which began after it had ended", claim);

    const struct version *version = &history->versions.at[edge->version];
    const char *value =
        arena_format(arena, "%.40s in key %.40s", version->text, history->keys.at[version->key].text);

    if (edge->kind == WRITE_WRITE)
        return arena_format(arena, "%s, whose %s follows its own append", claim, value);
    if (edge->kind == WRITE_READ)
        return arena_format(arena, "%s, which read its %s", claim, value);
    return arena_format(arena, "%s, whose %s it did not yet see", claim, value);
}

static void find_cycle(struct inquiry *inquiry, enum isolation level)
{
    struct anomaly *anomaly = &inquiry->anomaly;
    struct cycle cycle = graph_find_cycle(&inquiry->graph, forbidden[level].kinds, forbidden[level].spaced);

    for (size_t i = 0; i < cycle.edges.count; i++)
        PUSH(anomaly->witness,
             (struct culprit){cycle.edges.at[i].from,
                              give_reason(inquiry->history, &cycle.edges.at[i], &anomaly->arena)});
    if (cycle.edges.count) {
        anomaly->name = arena_format(&anomaly->arena, "%s%s", name_cycle(&cycle, forbidden[level].spaced),
                                     level == STRICT_SERIALIZABLE ? "-realtime" : "");
        anomaly->explanation = arena_format(
            &anomaly->arena, "%s: each of %zu transactions must come before the next, in a cycle",
            anomaly->name, cycle.edges.count);
    }
    free(cycle.edges.at);
}

static const char *tell_limit(const struct transactions *history, enum isolation isolation)
{
    if (history->datatype == DATATYPE_REGISTERS)
        return "; registers hide the order of most writes, and so may hide an anomaly";
    return isolation == SNAPSHOT_ISOLATION || isolation == READ_UNCOMMITTED || isolation == READ_COMMITTED
               ? ", as far as reads show the order of the appends"
               : "";
}

struct anomaly anomaly_find(const struct transactions *history, enum isolation isolation)
{
    struct inquiry inquiry = {history, isolation, allocate(history->all.count + 1, sizeof(bool))};

    if (inquiry_check_reads(&inquiry) && inquiry_find_dependencies(&inquiry))
        for (int level = READ_UNCOMMITTED; level >= (int)isolation && !inquiry.anomaly.name; level--)
            find_cycle(&inquiry, (enum isolation)level);
    if (!inquiry.anomaly.name)
        inquiry.anomaly.explanation = arena_format(
            &inquiry.anomaly.arena, "no anomaly that %s forbids, in %s%s", isolation_names[isolation],
            show_count((int64_t)history->all.count, "transaction").text, tell_limit(history, isolation));
    free(inquiry.committed);
    free(inquiry.graph.edges.at);
    return inquiry.anomaly;
}

void anomaly_free(struct anomaly *anomaly)
{
    free(anomaly->witness.at);
    arena_free(&anomaly->arena);
}
