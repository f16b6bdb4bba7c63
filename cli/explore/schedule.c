#include "cli/explore/schedule.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/explore/choice_words.h"
#include "drivers/explore/explorer.h"
#include "engine/values/value_json.h"
#include "views/terminal.h"

enum { OFFERED_VALUES = 16, CHOICES_SHOWN = 20 };

/* It comes before all else, so it is no choice. */
static bool is_first_fault(const struct chooser *chooser, const struct choice *choice)
{
    return choice->kind == CHOOSE_PLANNED && !world_next_fault(&chooser->run->world);
}

static void note_choice(void *context, const struct choice *choice)
{
    struct schedule *schedule = context;
    const struct chooser *chooser = schedule->chooser;

    if (!is_first_fault(chooser, choice))
        PUSH(schedule->taken, (struct taken){*choice, choice_spell(chooser, choice, &schedule->arena),
                                             chooser->run->world.step.number + choice_is_step(choice)});
}

static struct taken *latest(const struct schedule *schedule)
{
    return &schedule->taken.at[schedule->taken.count - 1];
}

static int64_t note_draw(void *context, int64_t chosen, int64_t seeded, int64_t below)
{
    struct schedule *schedule = context;
    struct taken *taken = latest(schedule);
    size_t index = taken->draws.count;
    int64_t value = index < schedule->dictated.count && schedule->dictated.at[index] < below
                        ? schedule->dictated.at[index]
                        : chosen;

    PUSH(taken->draws, (struct drawn){value, seeded, below});
    return value;
}

void schedule_attach(struct schedule *schedule, struct chooser *chooser)
{
    schedule->chooser = chooser;
    chooser->scribe = (struct scribe){note_choice, note_draw, schedule};
}

/* A search may wait before any node has read its clock, as it knows from other runs that one will. */
static void list_allowed(struct chooser *chooser, choice_list *choices)
{
    bool reads_clocks = chooser->reads_clocks;

    choices->count = 0;
    chooser->reads_clocks = true;
    chooser_list(chooser, choices);
    chooser->reads_clocks = reads_clocks;
}

/* The choice that the text begins with, or NULL. `length` gets that of its words. */
static const struct choice *find_choice(const struct chooser *chooser, const choice_list *choices,
                                        const char *text, size_t *length)
{
    const struct choice *found = NULL;
    struct arena arena = {0};

    *length = 0;
    for (size_t i = 0; i < choices->count; i++) {
        const struct choice *choice = &choices->at[i];
        const char *words = choice_spell(chooser, choice, &arena);
        size_t size = strlen(words);

        if (size > *length && strncmp(text, words, size) == 0 && (!text[size] || text[size] == ' ') &&
            !is_first_fault(chooser, choice)) {
            found = choice;
            *length = size;
        }
    }
    arena_free(&arena);
    return found;
}

static bool read_addition(struct schedule *schedule, const char *word, const char *number,
                          struct choice *choice, struct failure *failure)
{
    bool draws = strcmp(word, "draw") == 0;
    int64_t value;

    if (strcmp(word, "skip") == 0)
        return REFUSE(failure, "no such message can overtake now");
    if (!choice_is_step(choice) || !number || (!draws && strcmp(word, "crash-after") != 0))
        return REFUSE(
            failure,
            "only a delivery, a timer or a start goes on, with `draw V` or `crash-after N`; commas part the choices");
    if (!draws && !chooser_crashes_left(schedule->chooser))
        return REFUSE(failure, "no crash is left; raise --crashes or --restarts");
    if (!parse_integer(number, !draws, draws ? INT64_MAX : INT16_MAX, &value, failure))
        return false;
    if (draws)
        PUSH(schedule->dictated, value);
    else
        choice->crash_after = (int16_t)value;
    return true;
}

static bool check_draws(const struct schedule *schedule, struct failure *failure)
{
    const struct taken *taken = latest(schedule);

    if (taken->draws.count < schedule->dictated.count)
        return REFUSE(failure, "this step makes %s", show_count((int64_t)taken->draws.count, "draw").text);
    for (size_t i = 0; i < schedule->dictated.count; i++)
        if (schedule->dictated.at[i] >= taken->draws.at[i].below)
            return REFUSE(failure, "draw %zu is below %" PRId64, i + 1, taken->draws.at[i].below);
    return true;
}

static bool take_with_additions(struct schedule *schedule, struct choice choice, const char *additions)
{
    struct failure *failure = schedule->chooser->run->failure;
    char *rest = arena_format(&schedule->arena, "%s", additions);

    for (char *word; (word = text_split(&rest, " "));)
        if (*word && !read_addition(schedule, word, text_split(&rest, " "), &choice, failure))
            return false;

    bool taken = chooser_take(schedule->chooser, &choice) && check_draws(schedule, failure);

    schedule->dictated.count = 0;
    return taken;
}

static bool refuse_choice(struct schedule *schedule, const choice_list *choices)
{
    const char *possible = choices->count ? "" : "none, as the run is at rest";

    for (size_t i = 0; i < choices->count && i < CHOICES_SHOWN; i++)
        possible = arena_format(&schedule->arena, "%s%s%s", possible, i ? ", " : "",
                                choice_spell(schedule->chooser, &choices->at[i], &schedule->arena));
    return REFUSE(schedule->chooser->run->failure, "that cannot happen now. Possible: %s%s", possible,
                  choices->count > CHOICES_SHOWN ? ", …" : "");
}

static bool is_forced(const struct chooser *chooser, const choice_list *choices)
{
    return choices->count &&
           (choices->at[0].kind == CHOOSE_START || is_first_fault(chooser, &choices->at[0]));
}

/* Takes what is forced until the text's choice is possible, and then that. Without a text, only what is
 * forced. */
static bool take_up_to(struct schedule *schedule, const char *text, choice_list *choices)
{
    struct chooser *chooser = schedule->chooser;

    for (;;) {
        size_t length;

        list_allowed(chooser, choices);

        const struct choice *choice = text ? find_choice(chooser, choices, text, &length) : NULL;

        if (choice)
            return take_with_additions(schedule, *choice, text + length);
        if (!is_forced(chooser, choices))
            break;
        if (!chooser_take(chooser, &choices->at[0]))
            return false;
    }
    choices->count = 0;
    schedule->at_rest = chooser_list(chooser, choices);
    return !text || refuse_choice(schedule, choices);
}

static bool take_all(struct schedule *schedule, char *rest, choice_list *choices)
{
    struct asynet_run *run = schedule->chooser->run;
    int count = 0;

    for (char *text; (text = text_split(&rest, ",\n"));) {
        if (!*text)
            continue;
        if (++count > SCHEDULE_LIMIT)
            return REFUSE(run->failure, "--schedule takes at most %s",
                          show_count(SCHEDULE_LIMIT, "choice").text);
        if (!take_up_to(schedule, text, choices))
            return !run->failed && WITHIN(run->failure, "--schedule: choice %d, %s", count, text);
        if (!run_pulse(run))
            return false;
    }
    return take_up_to(schedule, NULL, choices);
}

bool schedule_take(struct schedule *schedule, const char *text)
{
    choice_list choices = {0};
    bool taken = take_all(schedule, arena_format(&schedule->arena, "%s", text), &choices);

    schedule->next = json_array();
    for (size_t i = 0; taken && i < choices.count; i++)
        json_array_append_new(schedule->next, choice_describe(schedule->chooser, &choices.at[i]));
    schedule->chooser->run->stopped = !taken || !schedule->at_rest;
    free(choices.at);
    return taken;
}

/* Those after them are what the seed gives. */
static size_t count_own_draws(const struct taken *taken)
{
    size_t count = taken->draws.count;

    while (count && taken->draws.at[count - 1].value == taken->draws.at[count - 1].seeded)
        count--;
    return count;
}

static bool is_implied(const struct taken *taken)
{
    return taken->choice.kind == CHOOSE_START && !taken->choice.crash_after && !count_own_draws(taken);
}

/* With so many of its draws, and then `another` unless that is negative. */
static json_t *spell_taken(const struct taken *taken, size_t draws, int64_t another)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);

    fputs(taken->words, file);
    for (size_t i = 0; i < draws + (another >= 0); i++)
        fprintf(file, " draw %" PRId64, i < draws ? taken->draws.at[i].value : another);
    if (taken->choice.crash_after)
        fprintf(file, " crash-after %d", taken->choice.crash_after);
    fclose(file);

    json_t *words = text_to_json(text);

    free(text);
    return words;
}

json_t *schedule_list(const struct schedule *schedule)
{
    json_t *list = json_array();

    for (size_t i = 0; i < schedule->taken.count; i++) {
        const struct taken *taken = &schedule->taken.at[i];

        if (!is_implied(taken))
            json_array_append_new(list, spell_taken(taken, count_own_draws(taken), -1));
    }
    return list;
}

char *schedule_join(const json_t *choices)
{
    char *text;
    size_t size, i;
    FILE *file = open_memstream(&text, &size);
    json_t *choice;

    json_array_foreach (choices, i, choice)
        fprintf(file, "%s%s", i ? ", " : "", text_of(choice));
    fclose(file);
    return text;
}

json_t *schedule_spell(const struct schedule *schedule)
{
    json_t *list = schedule_list(schedule);
    char *text = schedule_join(list);
    json_t *spelled = text_to_json(text);

    json_decref(list);
    free(text);
    return spelled;
}

static json_t *describe_draws(const struct taken *taken)
{
    json_t *draws = json_array();

    for (size_t i = 0; i < taken->draws.count && i < CHOSEN_DRAWS; i++) {
        const struct drawn *drawn = &taken->draws.at[i];
        json_t *others = json_array();

        for (int64_t value = 0; drawn->below <= OFFERED_VALUES && value < drawn->below; value++)
            if (value != drawn->value)
                json_array_append_new(others, json_pack("{sI so}", "value", (json_int_t)value, "choice",
                                                        spell_taken(taken, i, value)));
        json_array_append_new(draws, json_pack("{sI sI so}", "value", (json_int_t)drawn->value, "below",
                                               (json_int_t)drawn->below, "others", others));
    }
    return draws;
}

json_t *schedule_describe(const struct schedule *schedule)
{
    json_t *list = json_array();

    for (size_t i = 0; i < schedule->taken.count; i++) {
        const struct taken *taken = &schedule->taken.at[i];

        json_array_append_new(list, json_pack("{so sb sI so*}", "choice",
                                              spell_taken(taken, count_own_draws(taken), -1), "implied",
                                              is_implied(taken), "step", (json_int_t)taken->step, "draws",
                                              taken->draws.count ? describe_draws(taken) : NULL));
    }
    return list;
}

void schedule_print_next(const struct schedule *schedule, FILE *file)
{
    size_t i;
    json_t *choice;

    print(file, BOLD, "\n%s\n",
          !schedule->at_rest                ? "Possible next:"
          : json_array_size(schedule->next) ? "The run is at rest. Still possible:"
                                            : "The run is at rest.");
    json_array_foreach (schedule->next, i, choice) {
        const char *detail = text_at(choice, text_is(choice, "kind", "fault") ? "text" : "type");

        print(file, PLAIN, "  %s", text_at(choice, "choice"));
        print(file, DIM, *detail ? "  (%s)\n" : "%s\n", detail);
    }
}

void schedule_free(struct schedule *schedule)
{
    for (size_t i = 0; i < schedule->taken.count; i++)
        free(schedule->taken.at[i].draws.at);
    free(schedule->taken.at);
    free(schedule->dictated.at);
    arena_free(&schedule->arena);
    json_decref(schedule->next);
}
