#include "history/formats/files.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "history/formats/reader.h"
#include "history/formats/values.h"

static bool read_header(const struct reader *reader, const json_t *header, struct failure *failure)
{
    if (!text_is(header, "asynet", "history"))
        return REFUSE(failure, "this is a %s, and no history; record one with --history",
                      text_at(header, "asynet"));
    if (integer_at(header, "format") > HISTORY_FORMAT)
        return REFUSE(failure,
                      "this history is from a newer version of asynet; this one reads up to format %d",
                      HISTORY_FORMAT);
    if (json_object_get(header, "workload") && strncmp(text_at(header, "workload"), "txn-", 4) != 0)
        return REFUSE(failure, "a history of the workload %.40s is judged only by the run that records it",
                      text_at(header, "workload"));
    return !(reader->history->events.count || (reader->transactions && reader->transactions->event_count)) ||
           REFUSE(failure, "a second history begins here; give each a file of its own");
}

static bool add_object(struct reader *reader, const json_t *object, struct failure *failure)
{
    const struct edn *map = value_from_json(object, &reader->edn.arena);

    return map ? reader_add_map(reader, map, failure)
               : REFUSE(failure, "values nest more than %d deep", EDN_NESTING_LIMIT);
}

static bool read_object(struct reader *reader, const char *end, struct failure *failure)
{
    json_error_t error;
    json_t *object = json_loadb(reader->edn.at, (size_t)(end - reader->edn.at),
                                JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &error);

    if (!object)
        return REFUSE(failure, "this is not JSON: %s", error.text);
    for (int i = 0; i < error.position; i++)
        reader->edn.line += *reader->edn.at++ == '\n';
    reader_learn(reader, &reader->dialect.json);

    bool valid = json_object_get(object, "asynet") ? read_header(reader, object, failure)
                                                   : add_object(reader, object, failure);

    json_decref(object);
    return valid;
}

static bool read_event(struct reader *reader, const char *end, struct failure *failure)
{
    const char *at = reader->edn.at;
    size_t line_length = strcspn(at, "{\r\n");

    if (*at == '{' && at[1 + strspn(at + 1, " \t\r\n")] == '"')
        return read_object(reader, end, failure);
    if (*at != '{' && *at != '#')
        return REFUSE(failure, "this is no event in JSON or in EDN: %.*s",
                      (int)(line_length < 60 ? line_length : 60), at);

    const struct edn *map = edn_read(&reader->edn, failure);

    return map && reader_add_map(reader, map, failure);
}

/* Events are read one by one, since the list around them may be as large as the file. */
static bool read_events(struct reader *reader, const char *end, struct failure *failure)
{
    int open_lists = 0;

    while (!reader->must_begin_again) {
        if (!edn_skip_discarded(&reader->edn, failure)) {
            reader->line = reader->edn.line;
            return false;
        }

        char first = *reader->edn.at;

        if (!first)
            return !open_lists || REFUSE(failure, "the list of events is not closed; is the file cut off?");
        reader_begin_event(reader);
        if (strchr("([", first) || (strchr("])", first) && open_lists)) {
            open_lists += strchr("([", first) ? 1 : -1;
            reader->edn.at++;
        } else if (!read_event(reader, end, failure)) {
            return false;
        }
    }
    return true;
}

/* A log's first line may begin with a bracket too, but a time or a word follows that. */
static bool is_log(const char *text)
{
    struct edn_reader ahead = {text};

    for (edn_skip(&ahead); *ahead.at == '[' || *ahead.at == '('; edn_skip(&ahead))
        ahead.at++;
    if (*ahead.at == '#')
        return !isalpha((unsigned char)ahead.at[1]) && ahead.at[1] != '_' && ahead.at[1] != ':';
    return !strchr("{])", *ahead.at);
}

static void doubt_values(const struct reader *reader)
{
    struct kinds keys = reader->keys, values = reader->values;
    struct dialect dialect = reader->dialect;

    reader->doubts->mixes_numbers = (dialect.json || dialect.appends) &&
                                    ((keys.number && keys.digits) || (values.number && values.digits));
    reader->doubts->mixes_words =
        dialect.appends && ((keys.word && keys.text) || (values.word && values.text));
    reader->doubts->may_have_keys = !dialect.keyed && !reader->saw_plain_value;
}

static bool read_file(struct reader *reader, const struct history_file *file, struct failure *failure)
{
    const char *text = text_skip_mark((char *)file->bytes);
    struct history *history = reader->history;
    bool valid;

    do {
        history_free(history);
        if (reader->transactions)
            transactions_free(reader->transactions);
        *reader->doubts = (struct history_doubts){0};
        *reader = (struct reader){
            {text, 1, reader->edn.arena}, history, reader->doubts, reader->dialect, reader->transactions};
        history->spelled = (!reader->dialect.json || reader->dialect.typed) && !reader->dialect.appends;
        valid = is_log(text) ? reader_read_log(reader, failure)
                             : read_events(reader, file->bytes + file->size, failure);
        /* Without a read of [key nil], only a cas of [key [expected new]] shows that there are keys. */
        if (valid && !reader->must_begin_again && reader->saw_keyed_cas && !reader->saw_unpaired)
            reader_learn(reader, &reader->dialect.keyed);
    } while (reader->must_begin_again);
    doubt_values(reader);
    return valid;
}

static bool has_value(const struct history *history, const char *text)
{
    for (size_t i = 0; i < history->operations.count; i++) {
        const char *value = history_text(history, history->operations.at[i].value);
        const char *expected = history_text(history, history->operations.at[i].expected);

        if ((value && strcmp(value, text) == 0) || (expected && strcmp(expected, text) == 0))
            return true;
    }
    return false;
}

/* The shell takes the quotes off a string, so plain words are one too. */
static const struct edn *read_typed_value(struct reader *reader, const char *typed, struct failure *failure)
{
    struct edn_reader *edn = &reader->edn;
    json_t *json = reader->dialect.json ? json_loads(typed, JSON_DECODE_ANY, NULL) : NULL;
    struct edn *value = json ? value_from_json(json, &edn->arena) : NULL;

    json_decref(json);
    if (value)
        return value;
    edn->at = typed;
    value = edn_read(edn, failure);
    edn_skip(edn);
    if (value && !*edn->at && !edn_is_symbol(value))
        return value;
    if (*typed && strchr("([{\"#", *typed)) {
        if (value)
            failure_set(failure, STATUS_BAD_INPUT, "this is more than one value");
        return NULL;
    }
    value = arena_allocate(&edn->arena, 1, sizeof *value);
    *value = (struct edn){EDN_STRING, typed};
    return value;
}

static bool set_initial(struct reader *reader, const char *typed, struct failure *failure)
{
    struct failure flaw;

    if (has_value(reader->history, typed)) {
        history_set_initial(reader->history, typed);
        return true;
    }

    const struct edn *value = read_typed_value(reader, typed, &flaw);

    if (!value)
        return REFUSE(failure, "--initial %.60s: %.200s; write the value as the history does", typed,
                      flaw.text);
    history_set_initial(reader->history, reader_text(reader, value));
    return true;
}

const char *history_list_ignored(const struct history_doubts *doubts, struct arena *arena)
{
    const char *list = "";

    for (int i = 0; i < doubts->ignored_count; i++)
        list = arena_format(arena, "%s%s\"%.40s\"", list, i ? ", " : "", doubts->ignored[i]);
    return doubts->ignored_count < HISTORY_IGNORED_NAMED ? list
                                                         : arena_format(arena, "%s and perhaps more", list);
}

/* A member that is missing may be there under another name. */
static bool blame_line(struct reader *reader, const char *name, struct failure *failure)
{
    struct failure cause = *failure;

    if (reader->doubts->ignored_count)
        failure_set(failure, cause.status, "%.400s (ignored members: %s)", cause.text,
                    history_list_ignored(reader->doubts, &reader->edn.arena));
    return WITHIN(failure, "%s:%d", name, reader->line);
}

static bool read_operations(struct reader *reader, const struct history_file *file, struct failure *failure)
{
    if (strlen(file->bytes) < file->size)
        return REFUSE(failure, "%s is not UTF-8 text; unpack it, or save it as UTF-8", file->name);
    return (read_file(reader, file, failure) || blame_line(reader, file->name, failure)) &&
           ((reader->transactions ? reader->transactions->all.count : reader->history->operations.count) ||
            REFUSE(failure, "%s holds no operation, so there is nothing to check", file->name));
}

bool history_read(struct history *history, const struct history_file *file, struct history_doubts *doubts,
                  struct failure *failure)
{
    struct reader reader = {.history = history, .doubts = doubts};
    bool valid = read_operations(&reader, file, failure) &&
                 (!file->initial || set_initial(&reader, file->initial, failure));

    arena_free(&reader.edn.arena);
    return valid;
}

bool transactions_read(struct transactions *transactions, const struct history_file *file,
                       struct failure *failure)
{
    struct history unused = {0};
    struct history_doubts doubts;
    struct reader reader = {.history = &unused, .doubts = &doubts, .transactions = transactions};
    bool valid = read_operations(&reader, file, failure);

    history_free(&unused);
    arena_free(&reader.edn.arena);
    return valid;
}

void history_write(const struct history *history, FILE *file)
{
    fprintf(file, "{\"asynet\":\"history\",\"format\":%d}\n", HISTORY_FORMAT);
    for (size_t i = 0; i < history->events.count; i++) {
        struct history_event event = history_event_at(history, i);
        bool unread = event.function == HISTORY_READ && event.type != HISTORY_OK;
        json_t *line = json_pack(
            "{ss ss ss ss* so so*}", "process", event.process, "type", history_type_names[event.type], "f",
            history_function_names[event.function], "key", event.key, "value",
            event.function == HISTORY_CAS ? json_pack("[s?s?]", event.expected, event.value)
                                          : json_pack("s?", unread ? NULL : event.value),
            "time_ms", event.timed ? json_real((double)event.time_us / 1000) : NULL);

        json_dumpf(line, file, JSON_COMPACT | JSON_REAL_PRECISION(15));
        putc('\n', file);
        json_decref(line);
    }
}
