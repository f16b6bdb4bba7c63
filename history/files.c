/* Whatever its format, an event becomes the same few EDN values, and is then understood in one place. */
#include "history/files.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "history/edn.h"

enum member { PROCESS, TYPE, FUNCTION, VALUE, KEY, TIME_NS, TIME_MS, MEMBERS };

static const char *const member_names[] = {"process", "type", "f", "value", "key", "time", "time_ms", NULL};

struct reader {
    struct edn_reader edn;
    const char *end;
    struct history *history;
    int line; /* on which the event begins */
    const struct edn *members[MEMBERS];
    struct history_moment latest; /* invocation, by its time, of those that were answered */
    int latest_end_line;
    bool keyed, must_be_keyed; /* Jepsen's independent keys: each value is [key value] */
};

/* Without the colon of a keyword. */
static const char *word_of(const struct edn *value)
{
    return value && value->text ? value->text + (*value->text == ':') : "";
}

static bool is_pair(const struct edn *value)
{
    return value && value->bracket && value->bracket != '{' && value->count == 2;
}

static bool read_kind(const struct reader *reader, struct history_event *event, struct failure *failure)
{
    static const char *const synonyms[] = {"get", "put", "compare-and-set", NULL};
    const char *type = word_of(reader->members[TYPE]), *function = word_of(reader->members[FUNCTION]);
    int type_index = strcasecmp(type, "info") == 0 ? HISTORY_UNKNOWN : text_find(type, history_type_names);
    int function_index = text_find(function, history_function_names);

    function_index = function_index < 0 ? text_find(function, synonyms) : function_index;
    if (!*type || !*function || !*event->process)
        return REFUSE(failure, "an event needs a process, a type and an operation (f)");
    if (type_index < 0)
        return REFUSE(failure, "\"%s\" is no type of event; there are invoke, ok, fail and info", type);
    if (function_index < 0)
        return REFUSE(failure,
                      "\"%s\" is an unknown operation; there are read (get), write (put), cas and append",
                      function);
    event->type = (enum history_type)type_index;
    event->function = (enum history_function)function_index;
    return true;
}

/* Logs that were joined, one client's after another's, would be judged in an order that never was. */
static bool check_completion(struct reader *reader, const struct history_event *event,
                             struct failure *failure)
{
    const struct history *history = reader->history;
    const struct history_operation *operation =
        &history->operations.at[history->events.at[history->events.count - 1]];
    const char *asked = history_text(history, operation->value);

    if (event->type != HISTORY_OK)
        return true;
    if (event->function != HISTORY_READ && event->function != HISTORY_CAS && event->value && asked &&
        strcmp(event->value, asked) != 0)
        return REFUSE(failure, "this acknowledges %.40s, but line %d asked for %.40s", event->value,
                      operation->invoked.line, asked);
    if (event->timed && reader->latest.line && operation->invoked.line > reader->latest_end_line &&
        event->time_us < reader->latest.time_us)
        return REFUSE(
            failure,
            "by its time this ended before line %d began; events must stand in the order of real time",
            reader->latest.line);
    if (operation->invoked.time_us != HISTORY_NO_TIME &&
        (!reader->latest.line || operation->invoked.time_us > reader->latest.time_us)) {
        reader->latest = operation->invoked;
        reader->latest_end_line = event->line;
    }
    return true;
}

static bool add_event(struct reader *reader, struct failure *failure)
{
    struct arena *arena = &reader->edn.arena;
    const struct edn *value = reader->members[VALUE],
                     *time = reader->members[reader->members[TIME_MS] ? TIME_MS : TIME_NS];
    struct history_event event = {.process = word_of(reader->members[PROCESS]),
                                  .key = edn_text(reader->members[KEY], arena),
                                  .line = reader->line};
    double time_us = strtod(word_of(time), NULL) * (reader->members[TIME_MS] ? 1000 : 0.001);

    if (strcasecmp(event.process, "nemesis") == 0)
        return true;
    if (!read_kind(reader, &event, failure))
        return false;
    event.timed = *word_of(time) && fabs(time_us) < 1e18;
    event.time_us = event.timed ? llround(time_us) : 0;
    reader->must_be_keyed |= !reader->keyed && !event.key && event.type == HISTORY_INVOKE &&
                             event.function == HISTORY_READ && is_pair(value) &&
                             !edn_text(value->first->next, arena);
    if (reader->keyed && is_pair(value)) {
        event.key = edn_text(value->first, arena);
        value = value->first->next;
    }
    if (event.function == HISTORY_CAS && event.type == HISTORY_INVOKE) {
        if (!is_pair(value))
            return REFUSE(failure, "the value of a cas is [expected new]");
        event.expected = edn_text(value->first, arena);
        value = value->first->next;
    }
    if (!value && event.type == (event.function == HISTORY_READ ? HISTORY_OK : HISTORY_INVOKE))
        return REFUSE(failure, "this event needs a value");
    event.value = edn_text(value, arena);
    return history_add(reader->history, &event, failure) && check_completion(reader, &event, failure);
}

static bool read_map(struct reader *reader, struct failure *failure)
{
    const struct edn *map = edn_read(&reader->edn, failure);

    if (!map)
        return false;
    if (map->bracket != '{' || map->count % 2)
        return REFUSE(failure,
                      "an event is a map of keys and values, as in {:process 1, :type :invoke, :f :read}");
    for (const struct edn *key = map->first; key; key = key->next->next) {
        int member = text_find(word_of(key), member_names);

        if (member >= 0)
            reader->members[member] = key->next;
    }
    return add_event(reader, failure);
}

static struct edn *from_json(const json_t *json, int depth, struct arena *arena)
{
    struct edn *value = arena_allocate(arena, 1, sizeof *value), **last = &value->first;
    size_t i;
    json_t *item;

    if (json_is_array(json) && depth < EDN_NESTING_LIMIT) {
        *value = (struct edn){.bracket = '[', .count = (int)json_array_size(json)};
        json_array_foreach (json, i, item)
            last = &(*last = from_json(item, depth + 1, arena))->next;
    } else if (!json_is_null(json)) {
        char *written =
            json_is_string(json) ? NULL : json_dumps(json, JSON_ENCODE_ANY | JSON_COMPACT | JSON_SORT_KEYS);

        value->text = arena_format(arena, "%s", written ? written : text_of(json));
        free(written);
    }
    return value;
}

static bool read_object(struct reader *reader, struct failure *failure)
{
    json_error_t error;
    json_t *object = json_loadb(reader->edn.at, (size_t)(reader->end - reader->edn.at),
                                JSON_DISABLE_EOF_CHECK, &error),
           *value;
    const char *key;

    if (!object)
        return REFUSE(failure, "this is not JSON: %s", error.text);
    for (int i = 0; i < error.position; i++)
        reader->edn.line += *reader->edn.at++ == '\n';
    json_object_foreach (object, key, value)
        if (text_find(key, member_names) >= 0)
            reader->members[text_find(key, member_names)] = from_json(value, 0, &reader->edn.arena);

    bool valid =
        !json_object_get(object, "asynet") ? add_event(reader, failure)
        : !text_is(object, "asynet", "history")
            ? REFUSE(failure, "this is a %s, and no history; record one with --history",
                     text_at(object, "asynet"))
        : integer_at(object, "format") > HISTORY_FORMAT
            ? REFUSE(failure,
                     "this history is from a newer version of asynet; this one reads up to format %d",
                     HISTORY_FORMAT)
            : true;

    json_decref(object);
    return valid;
}

/* INFO  jepsen.util - 3 :invoke :cas [1 4], or only what follows the dash. Other loggers tell no event. */
static bool read_log_line(struct reader *reader, struct failure *failure)
{
    size_t length = strcspn(reader->edn.at, "\r\n");
    char *line = memcpy(arena_allocate(&reader->edn.arena, length + 1, 1), reader->edn.at, length),
         *logger = strstr(line, "jepsen.");
    const char *rest = logger ? logger + strcspn(logger, " \t") : line, *next = reader->edn.at + length;
    bool valid = true;

    if (logger && *rest &&
        (strncmp(logger, "jepsen.util", strlen("jepsen.util")) != 0 || strstr(rest, "Relative time"))) {
        reader->edn.at = next;
        return true;
    }
    reader->edn.at = rest + strspn(rest, " \t-");
    if (!isdigit((unsigned char)*reader->edn.at) && *reader->edn.at != ':')
        return REFUSE(failure, "this is no event in JSON, in EDN or from a Jepsen log: %.60s", line);
    for (int member = PROCESS;
         valid && member <= VALUE && strcmp(word_of(reader->members[PROCESS]), "nemesis") != 0; member++)
        valid = (reader->members[member] = edn_read(&reader->edn, failure));
    reader->edn.at = next;
    return valid && add_event(reader, failure);
}

static bool read_events(struct reader *reader, struct failure *failure)
{
    int open_lists = 0;

    for (; edn_skip(&reader->edn), *reader->edn.at && !reader->must_be_keyed;
         arena_reset(&reader->edn.arena)) {
        const char *at = reader->edn.at;
        bool valid = true;

        reader->line = reader->edn.line;
        memset(reader->members, 0, sizeof reader->members);
        if (strchr("([", *at) || (strchr("])", *at) && open_lists)) {
            open_lists += strchr("([", *at) ? 1 : -1;
            reader->edn.at++;
        } else if (*at == '{' && at[1 + strspn(at + 1, " \t\r\n")] == '"') {
            valid = read_object(reader, failure);
        } else {
            valid = *at == '{' || (*at == '#' && isalpha((unsigned char)at[1]))
                        ? read_map(reader, failure)
                        : read_log_line(reader, failure);
        }
        if (!valid)
            return false;
    }
    return reader->must_be_keyed || !open_lists ||
           REFUSE(failure, "the list of events is not closed; is the file cut off?");
}

bool history_read(struct history *history, const char *name, const char *bytes, size_t size,
                  struct failure *failure)
{
    struct reader reader = {.must_be_keyed = true};
    bool valid = true;

    if (strlen(bytes) < size)
        return REFUSE(failure, "%s is not UTF-8 text; unpack it, or save it as UTF-8", name);
    for (int pass = 0; valid && reader.must_be_keyed; pass++) {
        history_free(history);
        *history = (struct history){0};
        reader = (struct reader){{text_skip_mark((char *)bytes), 1}, bytes + size, history, .keyed = pass};
        valid = read_events(&reader, failure);
        arena_free(&reader.edn.arena);
    }
    if (!valid)
        return WITHIN(failure, "%s:%d", name, reader.line);
    return history->operations.count ||
           REFUSE(failure, "%s holds no operation, so there is nothing to check", name);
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
