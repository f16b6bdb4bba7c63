#include "views/check/notes.h"

#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "engine/values/value_json.h"

struct tally {
    int64_t succeeded, observed, unanswered;
    bool has_keys;
};

struct notes {
    json_t *sentences;
    struct arena arena;
};

static struct tally tally_of(const struct history *history)
{
    struct tally tally = {0};

    for (size_t i = 0; i < history->operations.count; i++) {
        const struct history_operation *operation = &history->operations.at[i];
        bool ok = operation->outcome == HISTORY_OK;

        tally.succeeded += ok;
        tally.observed += ok && (operation->function == HISTORY_READ || operation->function == HISTORY_CAS);
        tally.unanswered += operation->completed.event == HISTORY_NEVER;
        tally.has_keys |= operation->key != 0;
    }
    return tally;
}

const char *check_caveat(const struct history *history)
{
    struct tally tally = tally_of(history);

    if (!tally.succeeded)
        return ", but none succeeded, so nothing was put to the test";
    return tally.observed ? "" : ", but no read or cas succeeded, so nothing was put to the test";
}

PRINTF(2) static void note(struct notes *notes, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    json_array_append_new(notes->sentences,
                          text_to_json(arena_format_list(&notes->arena, format, arguments)));
    va_end(arguments);
}

static void note_initial(struct notes *notes, const struct history *history, bool has_keys, int32_t guess)
{
    const char *place = has_keys ? "every key" : "the register";

    if (history->initial)
        note(notes, "It was taken that %s starts at %s.", place,
             history_describe_value(history, history->initial, &notes->arena));
    if (guess >= 0)
        note(notes, "If %s starts at %s, add --initial %s", place,
             history_describe_value(history, guess, &notes->arena),
             guess ? text_shell_quote(&notes->arena, history_text(history, guess)) : "nil");
}

/* These could only hide a violation, so they matter where none was found. */
static void note_gaps(struct notes *notes, const struct history_doubts *doubts, struct tally tally)
{
    if (doubts->run_unfinished)
        note(notes, "The log stops before the end of its run, and the verdict covers only this part.");
    else if (tally.unanswered)
        note(notes, "The file ends with %s still open; if it is cut off, the verdict covers only this part.",
             show_count(tally.unanswered, "operation").text);
    if (doubts->early_line)
        note(notes, "By their times line %d came before line %d, but the order of the lines was used.",
             doubts->early_line, doubts->late_line);
    if (doubts->mixes_numbers)
        note(notes, "Values were compared as text, so \"1\" is the same as 1.");
    if (doubts->mixes_words)
        note(notes, "Appends join texts, so values were compared as text, and \"true\" is the same as true.");
}

static void note_misreadings(struct notes *notes, const struct history_doubts *doubts)
{
    if (doubts->ignored_count)
        note(notes, "Ignored members: %s. Only process, type, f, key, value and time are read.",
             history_list_ignored(doubts, &notes->arena));
    if (doubts->quoting_line)
        note(notes, "Line %d quotes an operation inside a message; such lines were ignored.",
             doubts->quoting_line);
    if (doubts->unended_line)
        note(notes, "Line %d has no end; if the file is cut off there, its value may be wrong.",
             doubts->unended_line);
}

void check_add_notes(json_t *checked, const struct history *history, const struct history_doubts *doubts,
                     const struct history_result *result)
{
    struct tally tally = tally_of(history);
    struct notes notes = {json_array()};
    json_t *ignored = json_array();

    note_misreadings(&notes, doubts);
    if (result->verdict == HISTORY_HOLDS)
        note_gaps(&notes, doubts, tally);
    else if (doubts->may_have_keys)
        note(&notes, "Each value is a pair, and was taken whole. If it is [key value], invoke each read with "
                     "[key nil].");
    note_initial(&notes, history, tally.has_keys, history_guess_initial(history, result));
    for (int i = 0; i < doubts->ignored_count; i++)
        json_array_append_new(ignored, text_to_json(doubts->ignored[i]));
    json_object_set_new(checked, "succeeded", json_integer(tally.succeeded));
    json_object_set_new(checked, "initial",
                        history->initial ? text_to_json(history_text(history, history->initial))
                                         : json_null());
    json_object_set_new(checked, "ignored", ignored);
    json_object_set_new(checked, "notes", notes.sentences);
    arena_free(&notes.arena);
}
