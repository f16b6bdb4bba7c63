/* Each model against a search that follows its definition, and prunes nothing. */
#include <string.h>

#include "tests/history/support.h"

enum { MOST = 9, KEYS = 2, LONGEST = 32, HISTORIES = 5000 };

static const char *const names[] = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};
static const char *const keys[KEYS] = {"x", "y"};

struct generator {
    struct random random;
    bool unique, appends;
    int keys, written;
    char values[KEYS][MOST + 1][LONGEST]; /* all that each key has held */
    int versions[KEYS];
};

static int draw(struct generator *generator, int below)
{
    return (int)random_below(&generator->random, below);
}

/* Mostly the latest, often a stale one, and now and then one that is yet to be written, or never. */
static const char *plausible_value(struct generator *generator, int key)
{
    int kind = draw(generator, 20), latest = generator->versions[key];

    return kind == 0 ? names[1 + draw(generator, 3)]
                     : generator->values[key][kind < 10 ? draw(generator, latest + 1) : latest];
}

static struct history_event some_invocation(struct generator *generator, int process)
{
    int key = draw(generator, generator->keys), kind = draw(generator, 10);
    struct history_event event = {.process = names[process], .key = keys[key]};

    if (kind < 5)
        return event;
    event.function = generator->unique || kind < 7    ? HISTORY_WRITE
                     : generator->appends && kind < 9 ? HISTORY_APPEND
                                                      : HISTORY_CAS;
    event.value = generator->unique     ? names[++generator->written]
                  : draw(generator, 12) ? names[1 + draw(generator, 3)]
                                        : "";
    event.expected = plausible_value(generator, key);

    char *next = generator->values[key][++generator->versions[key]];

    if (event.function == HISTORY_APPEND)
        memcpy(next, generator->values[key][generator->versions[key] - 1], LONGEST);
    memcpy(next + strlen(next), event.value, strlen(event.value) + 1);
    return event;
}

static struct history some_history(uint64_t seed, bool unique)
{
    struct generator generator = {.random = {mix(seed, unique)}, .unique = unique, .appends = seed % 3 == 0};
    struct history history = {0};
    struct history_event open[4] = {0};
    int processes = 2 + draw(&generator, 3), left = 3 + draw(&generator, MOST - 2);

    if (seed % 4 == 3) {
        const char *initial = names[draw(&generator, unique ? 1 : 3)];

        history_set_initial(&history, initial);
        for (int key = 0; key < KEYS; key++)
            generator.values[key][0][0] = *initial;
    }
    generator.keys = 1 + draw(&generator, KEYS);
    for (int after_last = 0; after_last < 8; after_last += !left) {
        int process = draw(&generator, processes), fate = draw(&generator, 12);
        struct history_event *event = &open[process];

        if (event->process) {
            event->type = fate == 0 ? HISTORY_FAIL : fate < 3 ? HISTORY_UNKNOWN : HISTORY_OK;
            event->value = plausible_value(&generator, event->key == keys[1]);
            add(&history, *event);
            event->process = NULL;
        } else if (left) {
            left--;
            add(&history, *event = some_invocation(&generator, process));
        }
    }
    return history;
}

struct brute {
    const struct history *history;
    const struct history_operation *at;
    int count;
    unsigned required, possible;
    unsigned before[MOST]; /* what must precede each, if it takes effect at all */
    int order[MOST];
};

struct store {
    char values[KEYS][LONGEST];
};

static const char *words(const struct brute *brute, int32_t index)
{
    return index ? history_text(brute->history, index) : "";
}

static struct store first_store(const struct brute *brute)
{
    char initial = *words(brute, brute->history->initial);

    return (struct store){{{initial}, {initial}}};
}

static bool apply(const struct brute *brute, const struct history_operation *operation, struct store *store)
{
    char *held = store->values[words(brute, operation->key)[0] == 'y'];
    const char *value = words(brute, operation->value);

    if (operation->function == HISTORY_READ)
        return strcmp(held, value) == 0;
    if (operation->function == HISTORY_CAS && strcmp(held, words(brute, operation->expected)) != 0)
        return false;
    memcpy(held + (operation->function == HISTORY_APPEND ? strlen(held) : 0), value, strlen(value) + 1);
    return true;
}

static bool has_order(const struct brute *brute, unsigned placed, struct store store)
{
    if (!(brute->required & ~placed))
        return true;
    for (int i = 0; i < brute->count; i++) {
        struct store after = store;

        if (brute->possible & ~placed & 1U << i && !(brute->before[i] & ~placed) &&
            apply(brute, &brute->at[i], &after) && has_order(brute, placed | 1U << i, after))
            return true;
    }
    return false;
}

/* Is there an order of all, in which each read returns the last write among its causes? */
static bool has_arbitration(struct brute *brute, unsigned placed, int depth)
{
    if (!(brute->required & ~placed))
        return true;
    for (int i = 0; i < brute->count; i++) {
        struct store store = first_store(brute);

        if (!(brute->possible & ~placed & 1U << i) || brute->before[i] & ~placed)
            continue;
        for (int k = 0; k < depth; k++)
            if (brute->before[i] & 1U << brute->order[k])
                apply(brute, &brute->at[brute->order[k]], &store);
        brute->order[depth] = i;
        if (apply(brute, &brute->at[i], &store) && has_arbitration(brute, placed | 1U << i, depth + 1))
            return true;
    }
    return false;
}

static void add_causes(struct brute *brute)
{
    for (int i = 0; i < brute->count; i++)
        for (int j = 0; j < brute->count; j++)
            if (brute->at[i].function == HISTORY_READ && brute->at[j].function == HISTORY_WRITE &&
                brute->at[i].key == brute->at[j].key && brute->at[i].value == brute->at[j].value)
                brute->before[i] |= 1U << j;
    for (int via = 0; via < brute->count; via++)
        for (int i = 0; i < brute->count; i++)
            if (brute->before[i] & 1U << via)
                brute->before[i] |= brute->before[via];
}

/* Operations outside `binding` are free to take effect at any time, or never. */
static bool allows(const struct history *history, enum history_model model, unsigned binding)
{
    struct brute brute = {history, history->operations.at, (int)history->operations.count};

    for (int i = 0; i < brute.count; i++) {
        const struct history_operation *operation = &brute.at[i];
        bool required = operation->outcome == HISTORY_OK && binding & 1U << i;

        brute.required |= (unsigned)required << i;
        if (required || (operation->outcome != HISTORY_FAIL && operation->function != HISTORY_READ &&
                         (binding & 1U << i || operation->function == HISTORY_APPEND)))
            brute.possible |= 1U << i;
        for (int j = 0; j < i && binding & 1U << i; j++)
            if (brute.required & 1U << j &&
                (model == HISTORY_LINEARIZABLE ? brute.at[j].completed.event < operation->invoked.event
                                               : brute.at[j].process == operation->process))
                brute.before[i] |= 1U << j;
    }
    if (model != HISTORY_CAUSAL)
        return has_order(&brute, 0, first_store(&brute));
    add_causes(&brute);
    return has_arbitration(&brute, 0, 0);
}

static void compare(enum history_model model, bool unique)
{
    int held = 0;

    for (uint64_t seed = 0; seed < HISTORIES; seed++) {
        struct history history = some_history(seed, unique);
        struct history_result result = history_check(&history, model, (struct history_budget){0});
        bool allowed = allows(&history, model, ~0U);
        unsigned witness = 0;

        for (size_t i = 0; i < result.witness.count; i++)
            witness |= 1U << result.witness.at[i];
        if (result.verdict != (allowed ? HISTORY_HOLDS : HISTORY_VIOLATED))
            cr_assert_fail("seed %d: %s", (int)seed, history_verdict_names[result.verdict]);
        if (!allowed && (!result.explanation || allows(&history, model, witness)))
            cr_assert_fail("seed %d: the witness can be ordered", (int)seed);
        held += allowed;
        history_result_free(&result);
        history_free(&history);
    }
    cr_assert(held > HISTORIES / 10 && held < HISTORIES * 9 / 10, "%d held, which tests little", held);
}

Test(brute_force, agrees_on_linearizability)
{
    compare(HISTORY_LINEARIZABLE, false);
    compare(HISTORY_LINEARIZABLE, true);
}

Test(brute_force, agrees_on_sequential_consistency)
{
    compare(HISTORY_SEQUENTIAL, false);
    compare(HISTORY_SEQUENTIAL, true);
}

Test(brute_force, agrees_on_causal_convergence)
{
    compare(HISTORY_CAUSAL, true);
}
