/* From the members of an event in a file to an event of the history. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "history/formats/reader.h"
#include "history/formats/values.h"

static const char *const member_names[] = {"process", "type", "f", "value", "key", "time", "time_ms", NULL};

void reader_begin_event(struct reader *reader)
{
    arena_reset(&reader->edn.arena);
    memset(reader->members, 0, sizeof reader->members);
    reader->line = reader->edn.line;
}

void reader_learn(struct reader *reader, bool *trait)
{
    reader->must_begin_again |= !*trait;
    *trait = true;
}

const char *reader_text(struct reader *reader, const struct edn *value)
{
    if (!value || value->kind == EDN_NIL)
        return NULL;
    if (value->kind == EDN_STRING &&
        (!reader->history->spelled || (reader->dialect.json && history_is_number(value->text))))
        return value->text;
    return value_spelling(value, &reader->edn.arena);
}

/* As reader_text(), for a key or value that the verdict rests on. */
static const char *noted_text(struct reader *reader, const struct edn *value, struct kinds *kinds)
{
    const char *text = reader_text(reader, value);

    if (!text)
        return NULL;
    if (history_is_number(text))
        *(value->kind == EDN_STRING ? &kinds->digits : &kinds->number) = true;
    else
        *(value->kind == EDN_STRING ? &kinds->text : &kinds->word) = true;
    if (kinds->word && reader->dialect.json)
        reader_learn(reader, &reader->dialect.typed);
    return text;
}

/* Without the colon of a keyword. */
static const char *word_of(const struct edn *value)
{
    value = edn_untagged(value);
    return value && value->text ? value->text + (*value->text == ':') : "";
}

/* The first of its two items, or NULL if it is no pair. */
static const struct edn *pair_in(const struct edn *value)
{
    value = edn_untagged(value);
    return value && value->kind == EDN_SEQUENCE && value->count == 2 ? value->first : NULL;
}

static bool read_type(const struct reader *reader, enum history_type *type, struct failure *failure)
{
    const char *word = word_of(reader->members[TYPE]);
    int index = strcasecmp(word, "info") == 0 ? HISTORY_UNKNOWN : text_find(word, history_type_names);

    *type = (enum history_type)index;
    return index >= 0 ||
           REFUSE(failure, "\"%.60s\" is no type of event; there are invoke, ok, fail and info", word);
}

static bool read_kind(const struct reader *reader, struct history_event *event, struct failure *failure)
{
    static const char *const synonyms[] = {"get", "put", "compare-and-set", NULL};
    const char *function = word_of(reader->members[FUNCTION]);
    int function_index = text_find(function, history_function_names);

    function_index = function_index < 0 ? text_find(function, synonyms) : function_index;
    if (!*word_of(reader->members[TYPE]) || !*function || !*event->process)
        return REFUSE(failure, "an event needs a process, a type and an operation (f)");
    if (!read_type(reader, &event->type, failure))
        return false;
    if (strcasecmp(function, "txn") == 0)
        return REFUSE(failure,
                      "this is a transaction; check it with a model for those, such as --model serializable");
    if (function_index < 0)
        return REFUSE(failure,
                      "\"%.60s\" is an unknown operation; there are read (get), write (put), cas and append",
                      function);
    event->function = (enum history_function)function_index;
    return true;
}

static void read_time(const struct reader *reader, struct history_event *event)
{
    const char *time = word_of(reader->members[reader->members[TIME_MS] ? TIME_MS : TIME_NS]);
    char *end;
    double time_us = strtod(time, &end) * (reader->members[TIME_MS] ? 1000 : 0.001);

    event->timed = end > time && !end[strspn(end, "NM")] && fabs(time_us) < 1e18;
    event->time_us = event->timed ? llround(time_us) : 0;
}

static void study_invocation(struct reader *reader, const struct history_event *event)
{
    const struct edn *pair = event->key ? NULL : pair_in(reader->members[VALUE]);

    if (event->function == HISTORY_APPEND)
        reader_learn(reader, &reader->dialect.appends);
    if (event->function == HISTORY_READ && pair && pair->next->kind == EDN_NIL)
        reader_learn(reader, &reader->dialect.keyed);
    reader->saw_unpaired |= !pair;
    reader->saw_keyed_cas |= event->function == HISTORY_CAS && pair && pair->text && pair_in(pair->next);
}

/* A read's value is in its answer, and any other's in its invocation. */
static bool value_counts(const struct history_event *event)
{
    return event->type == (event->function == HISTORY_READ ? HISTORY_OK : HISTORY_INVOKE);
}

static const char *value_text(struct reader *reader, const struct history_event *event,
                              const struct edn *value)
{
    if (!value || (event->key && value->kind == EDN_STRING && !*value->text))
        return NULL;
    return value_counts(event) ? noted_text(reader, value, &reader->values) : reader_text(reader, value);
}

static bool may_be_keyed(const struct history_event *event, const struct edn *value)
{
    return pair_in(value) && (event->function != HISTORY_CAS || pair_in(pair_in(value)->next));
}

static bool read_values(struct reader *reader, struct history_event *event, struct failure *failure)
{
    const struct edn *value = reader->members[VALUE];
    bool invocation = event->type == HISTORY_INVOKE;
    bool counts = value_counts(event);

    reader->saw_plain_value |= event->key || (counts && !may_be_keyed(event, value));
    if (reader->dialect.keyed && !event->key && pair_in(value)) {
        event->key = noted_text(reader, pair_in(value), &reader->keys);
        value = pair_in(value)->next;
    } else if (reader->dialect.keyed && !event->key && invocation) {
        return REFUSE(failure, "other operations name a key, as in [key value], and this one does not");
    }
    if (event->function == HISTORY_CAS && pair_in(value)) {
        event->expected = value_text(reader, event, pair_in(value));
        value = pair_in(value)->next;
    } else if (event->function == HISTORY_CAS && invocation) {
        return REFUSE(failure, "the value of a cas is [expected new]");
    } else if (event->function == HISTORY_CAS) {
        if (event->type == HISTORY_OK && strcmp(word_of(value), "false") == 0)
            return REFUSE(failure, "a cas that found another value ends with the type fail, not with ok");
        value = NULL;
    }
    if (counts && !value)
        return REFUSE(failure, "this event needs a value");
    if (counts && reader->dialect.appends && value->kind >= EDN_SEQUENCE && value->kind != EDN_TAGGED)
        return REFUSE(failure, "appends join texts, but this value is a collection");
    event->value = value_text(reader, event, value);
    return true;
}

static bool check_echo(const char *echo, const char *asked, int line, struct failure *failure)
{
    return !echo || (asked && strcmp(echo, asked) == 0) ||
           REFUSE(failure, "this acknowledges %.40s, but line %d asked for %.40s", echo, line,
                  asked ? asked : "nil");
}

static bool is_later(struct history_moment moment, struct history_moment latest)
{
    return moment.time_us != HISTORY_NO_TIME && (!latest.line || moment.time_us > latest.time_us);
}

/* Logs that were joined, one client's after another's, would be judged in an order that never was. Lines that
 * are only a little out of order make operations overlap, which can hide a violation but cannot make one. */
static bool check_time(struct reader *reader, const struct history_operation *operation,
                       struct failure *failure)
{
    struct history_moment end = operation->completed;
    bool timed = end.time_us != HISTORY_NO_TIME;

    if (timed && reader->latest_answered.line && operation->invoked.line > reader->latest_answer_line &&
        end.time_us < reader->latest_answered.time_us)
        return REFUSE(
            failure,
            "by its time this ended before line %d began; events must stand in the order of real time",
            reader->latest_answered.line);
    if (timed && reader->latest.line && end.time_us < reader->latest.time_us && !reader->doubts->early_line) {
        reader->doubts->early_line = end.line;
        reader->doubts->late_line = reader->latest.line;
    }
    if (is_later(operation->invoked, reader->latest_answered)) {
        reader->latest_answered = operation->invoked;
        reader->latest_answer_line = end.line;
    }
    return true;
}

static bool check_added(struct reader *reader, const struct history_event *event, struct failure *failure)
{
    const struct history *history = reader->history;
    const struct history_operation *operation =
        &history->operations.at[history->events.at[history->events.count - 1]];
    int line = operation->invoked.line;

    if (is_later(operation->invoked, reader->latest))
        reader->latest = operation->invoked;
    return event->type != HISTORY_OK ||
           (check_echo(event->value, history_text(history, operation->value), line, failure) &&
            check_echo(event->expected, history_text(history, operation->expected), line, failure) &&
            check_time(reader, operation, failure));
}

static bool is_nemesis(const struct reader *reader)
{
    return strcasecmp(word_of(reader->members[PROCESS]), "nemesis") == 0;
}

static bool add_transaction(struct reader *reader, struct failure *failure)
{
    const char *function = word_of(reader->members[FUNCTION]);
    struct transaction_event event = {.process = word_of(reader->members[PROCESS]),
                                      .steps = edn_untagged(reader->members[VALUE]),
                                      .line = reader->line};
    struct history_event timing;

    if (!*event.process)
        return REFUSE(failure, "an event needs a process and a type");
    if (*function && strcasecmp(function, "txn") != 0)
        return REFUSE(failure,
                      "this model is for transactions, whose operation (f) is txn, and not \"%.60s\"",
                      function);
    if (!read_type(reader, &event.type, failure))
        return false;
    read_time(reader, &timing);
    event.time_us = timing.timed ? timing.time_us : HISTORY_NO_TIME;
    return transactions_add(reader->transactions, &event, failure);
}

bool reader_add_members(struct reader *reader, struct failure *failure)
{
    if (reader->transactions)
        return add_transaction(reader, failure);

    struct history_event event = {.process = word_of(reader->members[PROCESS]),
                                  .key = noted_text(reader, reader->members[KEY], &reader->keys),
                                  .line = reader->line};

    if (!read_kind(reader, &event, failure))
        return false;
    read_time(reader, &event);
    if (event.type == HISTORY_INVOKE)
        study_invocation(reader, &event);
    return reader->must_begin_again ||
           (read_values(reader, &event, failure) && history_add(reader->history, &event, failure) &&
            check_added(reader, &event, failure));
}

/* Jepsen's own further members say nothing about what an operation did, and need no mention. */
static void ignore_member(struct reader *reader, const struct edn *key)
{
    struct history_doubts *doubts = reader->doubts;
    const char *name = *word_of(key) ? word_of(key) : value_spelling(key, &reader->edn.arena);

    if (TEXT_IS_ANY(name, "index", "error", "exception") || doubts->ignored_count == HISTORY_IGNORED_NAMED)
        return;
    for (int i = 0; i < doubts->ignored_count; i++)
        if (strcmp(doubts->ignored[i], name) == 0)
            return;
    doubts->ignored[doubts->ignored_count++] = arena_format(&reader->history->arena, "%s", name);
}

bool reader_add_map(struct reader *reader, const struct edn *map, struct failure *failure)
{
    map = edn_untagged(map);
    if (map->kind != EDN_MAP || map->count % 2)
        return REFUSE(failure,
                      "an event is a map of keys and values, as in {:process 1, :type :invoke, :f :read}");
    for (const struct edn *key = map->first; key; key = key->next->next) {
        int member = text_find(word_of(key), member_names);

        if (member >= 0 && reader->members[member])
            return REFUSE(failure, "this event has its %s twice", member_names[member]);
        if (member >= 0)
            reader->members[member] = key->next;
    }
    if (is_nemesis(reader))
        return true;
    for (const struct edn *key = map->first; key; key = key->next->next)
        if (text_find(word_of(key), member_names) < 0)
            ignore_member(reader, key);
    return reader_add_members(reader, failure);
}
