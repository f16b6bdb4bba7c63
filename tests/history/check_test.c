#include <string.h>

#include "base/text.h"
#include "tests/history/support.h"

/* Operations one after the other, as "a write x 1, b read x nil". One that ends in ? has no known outcome. */
static struct history story(const char *words)
{
    struct history history = {0};

    for (char *rest = (char *)text("%s", words), *line; (line = text_split(&rest, ","));) {
        struct history_event event = {.process = text_split(&line, " ")};
        const char *function = text_split(&line, " ");

        while (strcmp(history_function_names[event.function], function) != 0)
            event.function++;
        event.key = text_split(&line, " ");
        event.expected = event.function == HISTORY_CAS ? text_split(&line, " ") : NULL;
        event.value = text_split(&line, " ");
        event.value = strcmp(event.value, "nil") == 0 ? NULL : event.value;
        add(&history, event);
        event.type = line ? HISTORY_UNKNOWN : HISTORY_OK;
        add(&history, event);
    }
    return history;
}

static struct history_result check(const struct history *history, enum history_model model,
                                   struct history_budget budget, const char *explanation)
{
    struct history_result result = history_check(history, model, budget);

    if (explanation)
        assert_contains(result.explanation ? result.explanation : "", explanation);

    struct history_result summary = {.verdict = result.verdict, .witness.count = result.witness.count};

    history_result_free(&result);
    return summary;
}

/* A letter for each model, strongest first: holds, violated or undecided. */
static void assert_verdicts(const char *words, const char *expected)
{
    struct history history = story(words);

    for (enum history_model model = 0; model < HISTORY_MODELS; model++)
        cr_assert_eq(
            history_verdict_names[check(&history, model, (struct history_budget){0}, NULL).verdict][0],
            expected[model], "%s: %s", history_model_names[model], words);
    history_free(&history);
}

static void assert_explains(const char *words, enum history_model model, size_t witnesses,
                            const char *expected)
{
    struct history history = story(words);

    cr_assert_eq(check(&history, model, (struct history_budget){0}, expected).witness.count, witnesses, "%s",
                 words);
    history_free(&history);
}

Test(check, tells_the_models_apart)
{
    assert_verdicts("a write x 1, b read x 1", "hhh");
    assert_verdicts("a write x 1, b read x nil", "vhh");
    assert_verdicts("a write x 1, b write y 1, a read y nil, b read x nil", "vvh");
    assert_verdicts("a write x 1, b read x 1, b write y 1, c read y 1, c read x nil", "vvv");
    assert_verdicts("a write x 1, b write x 2, a read x 2, b read x 1", "vvv");
    assert_verdicts("a write x 1, a write x 1", "hhu");
    assert_verdicts("a append x 1, a cas x 1 2, b read x 2", "hhu");
}

Test(check, lets_an_unknown_outcome_happen_late_or_never_but_once)
{
    assert_verdicts("a write x 1 ?, a read x nil", "hhh");
    assert_verdicts("a write x 1 ?, a write x 2, a read x 2, a read x 1", "hhh");
    assert_verdicts("a read x 1, a write x 1 ?", "vvv");
    assert_verdicts("a write x 1 ?, b read x 1, b write x 2, b read x 1", "vvv");
}

Test(check, denies_an_overlapping_source_only_if_there_is_none)
{
    assert_explains("a write x 1, a write x 2, b read x 1", HISTORY_LINEARIZABLE, 3,
                    "no overlapping operation can account for it");
    assert_explains("a write x 1 ?, b read x 1, b write x 2, b read x 1", HISTORY_LINEARIZABLE, 4,
                    "no order of the overlapping operations accounts for both that and the other results");
}

Test(check, explains_by_the_few_operations_at_fault)
{
    assert_explains("c write y 5, a write x 1, c read x 1, a write x 2, c read x 2, b read x 1, c read y 5",
                    HISTORY_LINEARIZABLE, 3, "b reads x = 1 after a writes x = 2");
    assert_explains("a write x 1, b read x 7", HISTORY_LINEARIZABLE, 1, "b reads x = 7, but nothing");
    assert_explains("a write x 1, b write y 1, c read x 1, a read y nil, b read x nil", HISTORY_SEQUENTIAL, 4,
                    "no order of these 4 operations keeps each process's own order");
    assert_explains("a write x 1, a write x 2, b read x 2, b read x 1", HISTORY_CAUSAL, 4,
                    "b reads x = 1, though a newer write is among its causes: a writes x = 2");
    assert_explains("a write x 1, b write x 2, a read x 2, b read x 1", HISTORY_CAUSAL, 4,
                    "the opposite order");
    assert_explains("a read x 1, a write x 1", HISTORY_CAUSAL, 2, "among its own causes");
    assert_explains("a write x 1, b write x 1", HISTORY_CAUSAL, 0, "b writes x = 1 a second time");
}

/* Each process stores the same two values at once, and then one reads too many changes. */
static struct history hard_history(void)
{
    struct history history = {0};

    for (enum history_type type = HISTORY_INVOKE; type <= HISTORY_OK; type++) {
        for (int process = 0; process < 40; process++)
            add(&history, (struct history_event){type, HISTORY_WRITE, text("%d", process), NULL,
                                                 process % 2 ? "1" : "2"});
        for (int read = 0; type == HISTORY_INVOKE && read < 2 * 41; read++)
            add(&history,
                (struct history_event){read % 2, HISTORY_READ, "reader", NULL, read / 2 % 2 ? "1" : "2"});
    }
    return history;
}

static bool stop_at_third(void *asked)
{
    return ++*(int *)asked == 3;
}

Test(check, ends_undecided_at_each_limit)
{
    struct history history = hard_history();
    int asked = 0;
    const struct history_budget budgets[] = {
        {.work = 100000}, {.memory_bytes = 100000}, {.stop = stop_at_third, .context = &asked}};
    const char *const reasons[] = {"after 100,000 steps", "100,000 bytes of memory", "was stopped"};

    for (size_t i = 0; i < COUNT_OF(budgets); i++)
        cr_assert_eq(check(&history, HISTORY_LINEARIZABLE, budgets[i], reasons[i]).verdict,
                     HISTORY_UNDECIDED);
    cr_assert_eq(asked, 3);
    history_free(&history);
}

Test(check, a_hard_key_hides_no_easy_violation)
{
    struct history history = hard_history();

    add(&history, (struct history_event){HISTORY_INVOKE, HISTORY_READ, "a", "x"});
    add(&history, (struct history_event){HISTORY_OK, HISTORY_READ, "a", "x", "1"});
    cr_assert_eq(check(&history, HISTORY_LINEARIZABLE, (struct history_budget){0}, "a reads x = 1").verdict,
                 HISTORY_VIOLATED);
    history_free(&history);
}

/* Processes use one true register, each operation at some moment while it is open. */
static struct history long_history(int processes, int operations)
{
    struct history history = {0};
    struct random random = {1};
    struct client {
        int phase;
        bool writes;
        const char *name, *value;
    } *clients = allocate((size_t)processes, sizeof *clients);
    const char *held = NULL;

    while ((int)history.operations.count < operations) {
        struct client *client = &clients[random_below(&random, processes)];

        if (!client->name)
            client->name = text("%d", (int)(client - clients));
        if (client->phase == 0 && (client->writes = random_chance(&random, 0.5)))
            client->value = text("%zu", history.operations.count);
        if (client->phase == 1)
            held = client->value = client->writes ? client->value : held;
        else
            add(&history,
                (struct history_event){client->phase / 2, client->writes, client->name, NULL, client->value});
        client->phase = (client->phase + 1) % 3;
    }
    free(clients);
    return history;
}

Test(check, needs_little_work_for_a_long_history_with_many_clients)
{
    struct history history = long_history(50, 20000);
    struct history_budget budget = {.work = 1000L * 20000, .memory_bytes = 20 << 20};
    const char *stale = NULL;

    for (enum history_model model = 0; model < HISTORY_MODELS; model++)
        cr_assert_eq(check(&history, model, budget, NULL).verdict, HISTORY_HOLDS);
    for (size_t i = 10000; !stale; i++)
        stale = history_text(&history, history.operations.at[i].value);
    add(&history, (struct history_event){HISTORY_INVOKE, HISTORY_READ, "late"});
    add(&history, (struct history_event){HISTORY_OK, HISTORY_READ, "late", NULL, stale});
    cr_assert_eq(check(&history, HISTORY_LINEARIZABLE, budget, "late reads").witness.count, 3);
    cr_assert_eq(check(&history, HISTORY_SEQUENTIAL, budget, NULL).verdict, HISTORY_HOLDS);
    history_free(&history);
}

static void assert_event_refused(struct history *history, struct history_event event, const char *reason)
{
    struct failure failure;

    cr_assert_not(history_add(history, &event, &failure));
    cr_assert_eq(failure.status, STATUS_BAD_INPUT);
    assert_contains(failure.text, reason);
}

Test(history, refuses_events_that_do_not_match)
{
    struct history history = {0};

    assert_event_refused(&history, (struct history_event){HISTORY_OK, HISTORY_READ, "a"},
                         "no open invocation");
    assert_event_refused(&history, (struct history_event){HISTORY_INVOKE, HISTORY_APPEND, "a"},
                         "needs a key");
    add(&history, (struct history_event){HISTORY_INVOKE, HISTORY_READ, "a", "x"});
    assert_event_refused(&history, (struct history_event){HISTORY_INVOKE, HISTORY_READ, "a"}, "still open");
    assert_event_refused(&history, (struct history_event){HISTORY_OK, HISTORY_WRITE, "a"}, "it invoked read");
    assert_event_refused(&history, (struct history_event){HISTORY_OK, HISTORY_READ, "a", "y"}, "did not ask");
    cr_assert_eq(history.events.count, 1);
    history_free(&history);
}

Test(history, gives_its_events_back_and_describes_them)
{
    struct history history = story("3 cas 7 1 a ?, b read x 0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJ");
    struct arena arena = {0};

    add(&history,
        (struct history_event){HISTORY_INVOKE, HISTORY_WRITE, "c", NULL, "", .timed = true, .line = 9});
    cr_assert_str_eq(history_describe(&history, &history.operations.at[0], &arena),
                     "process 3 changes key 7 from 1 to \"a\" (outcome unknown)");
    cr_assert_str_eq(history_describe(&history, &history.operations.at[1], &arena),
                     "b reads x = \"0123456789abc…klmnopqrstuvwxyzABCDEFGHIJ\"");
    cr_assert_eq(history_event_at(&history, 1).type, HISTORY_UNKNOWN);
    cr_assert(!history_event_at(&history, 2).value && !history_event_at(&history, 2).timed);
    cr_assert(history_event_at(&history, 4).timed && history_event_at(&history, 4).line == 9);
    cr_assert_str_eq(history_event_at(&history, 4).value, "");
    arena_free(&arena);
    history_free(&history);
}
