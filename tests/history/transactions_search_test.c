/* The checker of transactions against a search that knows nothing of dependencies: it tries every order of
 * commits. */
#include "base/numbers.h"
#include "history/formats/files.h"
#include "history/transactions/anomalies.h"
#include "tests/support.h"

enum { KEYS = 2, MOST_STEPS = 3, MOST_TRANSACTIONS = 6, LONGEST = MOST_STEPS * MOST_TRANSACTIONS };

/* A register is the last of its list. The value 10 t + s is written by step s of transaction t. */
struct list {
    int count, at[LONGEST];
};

struct store {
    struct list keys[KEYS];
};

struct trial {
    bool registers;
    int count, event_count;
    struct attempt {
        enum history_type outcome;
        int step_count, done, began, ended;
        struct {
            bool writes;
            int key;
            struct list read;
        } steps[MOST_STEPS];
        struct store snapshot;
    } all[MOST_TRANSACTIONS];
    int events[2 * MOST_TRANSACTIONS];
};

static void append_writes(struct store *store, const struct trial *trial, int t, int steps)
{
    for (int s = 0; s < steps; s++) {
        struct list *list = &store->keys[trial->all[t].steps[s].key];

        if (trial->all[t].steps[s].writes)
            list->at[list->count++] = 10 * t + s;
    }
}

enum manner { SNAPSHOTS, LATEST, DIRTY, STALE, JUMBLED, MANNERS };

static void take_step(struct trial *trial, int t, struct store *store, enum manner manner,
                      struct random *random)
{
    struct attempt *attempt = &trial->all[t];
    int s = attempt->done++, key = attempt->steps[s].key;
    struct store seen = manner == SNAPSHOTS ? attempt->snapshot : *store;
    struct list *list = &seen.keys[key];

    if (manner == DIRTY && attempt->steps[s].writes)
        store->keys[key].at[store->keys[key].count++] = 10 * t + s;
    if (manner == STALE)
        list->count = (int)random_below(random, list->count + 1);
    if (manner != DIRTY)
        append_writes(&seen, trial, t, s);
    if (manner == JUMBLED && list->count > 1 && random_chance(random, 0.3)) {
        int first = list->at[0];

        list->at[0] = list->at[1];
        list->at[1] = first;
    }
    attempt->steps[s].read = *list;
}

static void end_attempt(struct trial *trial, int t, struct store *store, enum manner manner,
                        struct random *random)
{
    struct attempt *attempt = &trial->all[t];

    attempt->outcome = random_chance(random, 0.8)   ? HISTORY_OK
                       : random_chance(random, 0.5) ? HISTORY_FAIL
                                                    : HISTORY_UNKNOWN;
    if (manner != DIRTY && (attempt->outcome == HISTORY_OK ||
                            (attempt->outcome == HISTORY_UNKNOWN && random_chance(random, 0.5))))
        append_writes(store, trial, t, attempt->step_count);
    trial->events[trial->event_count++] = t;
    attempt->ended = trial->event_count;
}

static struct trial make_trial(uint64_t seed, bool registers, bool reads_all_at_last)
{
    struct random random = {mix(seed, 1)};
    struct trial trial = {registers, 2 + (int)random_below(&random, MOST_TRANSACTIONS - 2)};
    enum manner manner = (enum manner)random_below(&random, MANNERS);
    struct store store = {0};

    while (trial.event_count < 2 * trial.count) {
        int t = (int)random_below(&random, trial.count);
        struct attempt *attempt = &trial.all[t];

        if (!attempt->began) {
            trial.events[trial.event_count++] = t;
            *attempt = (struct attempt){.step_count = 1 + (int)random_below(&random, MOST_STEPS),
                                        .began = trial.event_count,
                                        .snapshot = store};
            for (int s = 0; s < attempt->step_count; s++) {
                attempt->steps[s].writes = random_chance(&random, 0.5);
                attempt->steps[s].key = (int)random_below(&random, KEYS);
            }
        } else if (attempt->done < attempt->step_count) {
            take_step(&trial, t, &store, manner, &random);
        } else if (!attempt->ended) {
            end_attempt(&trial, t, &store, manner, &random);
        }
    }
    if (reads_all_at_last) {
        trial.all[trial.count] = (struct attempt){HISTORY_OK,
                                                  KEYS,
                                                  KEYS,
                                                  trial.event_count + 1,
                                                  trial.event_count + 2,
                                                  {{false, 0, store.keys[0]}, {false, 1, store.keys[1]}}};
        trial.events[trial.event_count++] = trial.count;
        trial.events[trial.event_count++] = trial.count++;
    }
    return trial;
}

static void print_step(const struct trial *trial, int t, int s, bool answered, FILE *file)
{
    const struct list *read = &trial->all[t].steps[s].read;
    bool writes = trial->all[t].steps[s].writes;

    fprintf(file, "[:%s %d ", !writes ? "r" : trial->registers ? "w" : "append", trial->all[t].steps[s].key);
    if (writes || (answered && read->count && trial->registers)) {
        fprintf(file, "%d]", writes ? 10 * t + s : read->at[read->count - 1]);
    } else if (answered && read->count) {
        for (int i = 0; i < read->count; i++)
            fprintf(file, "%s%d", i ? " " : "[", read->at[i]);
        fputs("]]", file);
    } else {
        fputs("nil]", file);
    }
}

static char *spell_trial(const struct trial *trial)
{
    char *edn;
    size_t size;
    FILE *file = open_memstream(&edn, &size);

    for (int event = 0; event < trial->event_count; event++) {
        int t = trial->events[event];
        enum history_type type = trial->all[t].began == event + 1 ? HISTORY_INVOKE : trial->all[t].outcome;

        fprintf(file, "{:process %d :type :%s :value [", t, history_type_names[type]);
        for (int s = 0; s < trial->all[t].step_count; s++)
            print_step(trial, t, s, type == HISTORY_OK, file);
        fputs("]}\n", file);
    }
    fclose(file);
    return edn;
}

static bool read_fits(const struct trial *trial, int t, int s, struct store store)
{
    const struct list *read = &trial->all[t].steps[s].read, *list = &store.keys[trial->all[t].steps[s].key];

    append_writes(&store, trial, t, s);
    if (trial->registers)
        return read->count && list->count ? read->at[read->count - 1] == list->at[list->count - 1]
                                          : read->count == list->count;
    return read->count == list->count && memcmp(read->at, list->at, (size_t)read->count * sizeof(int)) == 0;
}

static bool writes_key(const struct attempt *attempt, int key, int steps)
{
    for (int s = 0; s < steps; s++)
        if (attempt->steps[s].writes && attempt->steps[s].key == key)
            return true;
    return false;
}

static bool snapshot_fits(const struct trial *trial, int t, const struct store *snapshot,
                          const struct store *latest)
{
    const struct attempt *attempt = &trial->all[t];

    for (int s = 0; s < attempt->step_count; s++)
        if (attempt->steps[s].writes
                ? snapshot->keys[attempt->steps[s].key].count != latest->keys[attempt->steps[s].key].count
                : attempt->outcome == HISTORY_OK && !read_fits(trial, t, s, *snapshot))
            return false;
    return true;
}

/* Each read is of some earlier state; after the transaction's own write, of the latest. */
static bool reads_are_committed(const struct trial *trial, int t, const struct store *states, int depth)
{
    const struct attempt *attempt = &trial->all[t];

    for (int s = 0; attempt->outcome == HISTORY_OK && s < attempt->step_count; s++) {
        bool fits = attempt->steps[s].writes;

        for (int state = writes_key(attempt, attempt->steps[s].key, s) ? depth : 0; state <= depth; state++)
            fits = fits || read_fits(trial, t, s, states[state]);
        if (!fits)
            return false;
    }
    return true;
}

/* It has each writer's appends from the first on, the reader's own so far, and those that are ok in the
 * store's order. */
static bool dirty_read_fits(const struct trial *trial, int t, int s, const struct store *store)
{
    int key = trial->all[t].steps[s].key, place = 0;
    const struct list *read = &trial->all[t].steps[s].read;
    int seen[MOST_TRANSACTIONS] = {0};

    for (int i = 0; i < read->count; i++) {
        int writer = read->at[i] / 10;
        struct store own = {0};

        append_writes(&own, trial, writer, trial->all[writer].step_count);
        if (own.keys[key].at[seen[writer]++] != read->at[i])
            return false;
        if (trial->all[writer].outcome == HISTORY_OK && place < store->keys[key].count &&
            store->keys[key].at[place++] != read->at[i])
            return false;
    }

    struct store own = {0};

    append_writes(&own, trial, t, s);
    return seen[t] == own.keys[key].count;
}

static bool may_commit(const struct trial *trial, enum isolation level, int t, unsigned done,
                       const struct store *states, int depth)
{
    bool fits = level == READ_UNCOMMITTED && trial->all[t].outcome == HISTORY_OK;

    if (level == READ_COMMITTED)
        return reads_are_committed(trial, t, states, depth);
    for (int state = level == SNAPSHOT_ISOLATION ? 0 : depth; level != READ_UNCOMMITTED && state <= depth;
         state++)
        fits = fits || snapshot_fits(trial, t, &states[state], &states[depth]);
    for (int other = 0; other < trial->count; other++) {
        const struct attempt *attempt = &trial->all[other];

        if (attempt->outcome != HISTORY_OK)
            continue;
        if (level == STRICT_SERIALIZABLE && !(done & 1U << other) && attempt->ended < trial->all[t].began)
            return false;
        for (int s = 0; level == READ_UNCOMMITTED && s < attempt->step_count; s++)
            fits = fits && (attempt->steps[s].writes || dirty_read_fits(trial, other, s, &states[depth + 1]));
    }
    return fits;
}

static bool some_order_fits(const struct trial *trial, enum isolation level, unsigned done,
                            struct store *states, int depth)
{
    bool complete = true;

    for (int t = 0; t < trial->count; t++)
        complete &= trial->all[t].outcome != HISTORY_OK || done & 1U << t;
    for (int t = 0; !complete && t < trial->count; t++) {
        if (done & 1U << t || trial->all[t].outcome == HISTORY_FAIL)
            continue;
        states[depth + 1] = states[depth];
        append_writes(&states[depth + 1], trial, t, trial->all[t].step_count);
        if (may_commit(trial, level, t, done, states, depth) &&
            some_order_fits(trial, level, done | 1U << t, states, depth + 1))
            return true;
    }
    return complete;
}

/* Under snapshot isolation the order of appends that nobody read matters, and only the search tries them. */
static void compare(bool registers, int trials)
{
    int alarms[ISOLATIONS] = {0};

    for (int seed = 0; seed < trials; seed++) {
        struct trial trial = make_trial((uint64_t)seed, registers, seed % 2);
        char *edn = spell_trial(&trial);
        struct transactions history = {0};
        struct failure failure;

        if (!transactions_read(&history, &(struct history_file){"trial", edn, strlen(edn)}, &failure))
            cr_assert_fail("%s\n%s", failure.text, edn);
        for (enum isolation level = 0; level < ISOLATIONS; level++) {
            struct store states[MOST_TRANSACTIONS + 1] = {0};
            struct anomaly anomaly = anomaly_find(&history, level);
            bool allowed = some_order_fits(
                &trial, registers && level == READ_UNCOMMITTED ? READ_COMMITTED : level, 0, states, 0);
            bool exact = !registers && (level != SNAPSHOT_ISOLATION || seed % 2);

            if (anomaly.name ? allowed : exact && !allowed)
                cr_assert_fail("seed %d, %s: %s\n%s", seed, isolation_names[level], anomaly.explanation, edn);
            alarms[level] += anomaly.name != NULL;
            anomaly_free(&anomaly);
        }
        transactions_free(&history);
        free(edn);
    }
    cr_assert_lt(alarms[0], trials * 3 / 4);
    for (int level = 1; level < ISOLATIONS; level++)
        cr_assert_gt(alarms[level - 1], alarms[level], "the trials do not tell %s from the next level",
                     isolation_names[level - 1]);
}

Test(transactions, the_checker_agrees_with_a_search_on_lists)
{
    compare(false, 10000);
}

Test(transactions, the_checker_raises_no_false_alarm_on_registers)
{
    compare(true, 10000);
}
