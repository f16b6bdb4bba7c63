#include "history/history.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_SHOWN = 40, FIRST_SLOTS = 64, MOST_EVENTS = 400000000 };

const char *const history_function_names[] = {"read", "write", "cas", "append", NULL};
const char *const history_type_names[] = {"invoke", "ok", "fail", "unknown", NULL};

/* FNV-1a. */
static uint32_t hash_text(const char *text)
{
    uint32_t hash = 2166136261U;

    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619U;
    return hash;
}

static int32_t *find_slot(const struct history *history, const char *text, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        int32_t *slot = &history->slots[at & (history->slot_count - 1)];
        const struct history_text *known = &history->texts.at[*slot];

        if (!*slot || (known->hash == hash && strcmp(known->text, text) == 0))
            return slot;
    }
}

static void grow_slots(struct history *history)
{
    free(history->slots);
    history->slot_count = history->slot_count ? 2 * history->slot_count : FIRST_SLOTS;
    history->slots = allocate(history->slot_count, sizeof *history->slots);
    for (size_t i = 1; i < history->texts.count; i++)
        *find_slot(history, history->texts.at[i].text, history->texts.at[i].hash) = (int32_t)i;
}

static int32_t intern(struct history *history, const char *text)
{
    if (!history->texts.count)
        PUSH(history->texts, (struct history_text){.open = -1});
    if (!text)
        return 0;
    if (2 * history->texts.count > history->slot_count)
        grow_slots(history);

    uint32_t hash = hash_text(text);
    int32_t *slot = find_slot(history, text, hash);

    if (!*slot) {
        size_t size = strlen(text) + 1;
        const char *copy = memcpy(arena_allocate(&history->arena, size, 1), text, size);

        *slot = (int32_t)history->texts.count;
        PUSH(history->texts, (struct history_text){copy, hash, -1});
    }
    return *slot;
}

static int32_t intern_value(struct history *history, int32_t key, const char *value)
{
    return intern(history, key && value && !*value ? NULL : value);
}

static struct history_moment record(struct history *history, const struct history_event *event,
                                    int32_t operation)
{
    PUSH(history->events, operation);
    return (struct history_moment){(int32_t)history->events.count - 1, event->line,
                                   event->timed ? event->time_us : HISTORY_NO_TIME};
}

static bool invoke(struct history *history, int32_t process, const struct history_event *event,
                   struct failure *failure)
{
    int32_t open = history->texts.at[process].open, index = (int32_t)history->operations.count;
    struct history_operation operation = {.function = event->function,
                                          .outcome = HISTORY_UNKNOWN,
                                          .process = process,
                                          .key = intern(history, event->key),
                                          .completed = {HISTORY_NEVER, 0, HISTORY_NO_TIME}};

    if (open >= 0)
        return REFUSE(failure, "process %s invokes an operation while its %s is still open", event->process,
                      history_function_names[history->operations.at[open].function]);
    if (event->function == HISTORY_APPEND && !event->key)
        return REFUSE(failure, "an append needs a key");
    if (event->function != HISTORY_READ)
        operation.value = intern_value(history, operation.key, event->value);
    if (event->function == HISTORY_CAS)
        operation.expected = intern_value(history, operation.key, event->expected);
    operation.invoked = record(history, event, index);
    history->texts.at[process].open = index;
    PUSH(history->operations, operation);
    return true;
}

static bool complete(struct history *history, int32_t process, const struct history_event *event,
                     struct failure *failure)
{
    int32_t open = history->texts.at[process].open;

    if (open < 0)
        return REFUSE(failure, "process %s gets a response, but has no open invocation", event->process);

    struct history_operation *operation = &history->operations.at[open];
    const char *key = history_text(history, operation->key);

    if (event->function != operation->function)
        return REFUSE(failure, "process %s gets a response to %s, but it invoked %s", event->process,
                      history_function_names[event->function], history_function_names[operation->function]);
    if (event->key && (!key || strcmp(event->key, key) != 0))
        return REFUSE(failure, "process %s gets a response for the key \"%s\", which it did not ask about",
                      event->process, event->key);
    if (event->function == HISTORY_READ && event->type == HISTORY_OK)
        operation->value = intern_value(history, operation->key, event->value);
    operation->outcome = event->type;
    operation->completed = record(history, event, open);
    history->texts.at[process].open = -1;
    return true;
}

bool history_add(struct history *history, const struct history_event *event, struct failure *failure)
{
    if (!event->process)
        return REFUSE(failure, "the event names no process");
    if (history->events.count == MOST_EVENTS)
        return REFUSE(failure, "a history holds at most %d events", MOST_EVENTS);
    return (event->type == HISTORY_INVOKE ? invoke : complete)(history, intern(history, event->process),
                                                               event, failure);
}

void history_set_initial(struct history *history, const char *value)
{
    history->initial = intern(history, value);
}

int32_t history_initial(const struct history *history, int32_t key)
{
    const char *text = history_text(history, history->initial);

    return key && text && strcmp(text, history->spelled ? "\"\"" : "") == 0 ? 0 : history->initial;
}

void history_free(struct history *history)
{
    free(history->operations.at);
    free(history->events.at);
    free(history->texts.at);
    free(history->slots);
    arena_free(&history->arena);
    *history = (struct history){0};
}

const char *history_text(const struct history *history, int32_t index)
{
    return history->texts.at[index].text;
}

struct history_event history_event_at(const struct history *history, size_t index)
{
    const struct history_operation *operation = &history->operations.at[history->events.at[index]];
    bool invocation = (size_t)operation->invoked.event == index;
    struct history_moment moment = invocation ? operation->invoked : operation->completed;

    return (struct history_event){
        .type = invocation ? HISTORY_INVOKE : operation->outcome,
        .function = operation->function,
        .process = history_text(history, operation->process),
        .key = history_text(history, operation->key),
        .value = invocation && operation->function == HISTORY_READ ? NULL
                                                                   : history_text(history, operation->value),
        .expected = history_text(history, operation->expected),
        .timed = moment.time_us != HISTORY_NO_TIME,
        .time_us = moment.time_us == HISTORY_NO_TIME ? 0 : moment.time_us,
        .line = moment.line,
    };
}

bool history_is_number(const char *text)
{
    return *text && !text[strspn(text, "-.0123456789")];
}

static size_t start_of_character(const char *text, size_t at)
{
    while (at && ((unsigned char)text[at] & 0xc0) == 0x80)
        at--;
    return at;
}

/* Values that grow by appends differ at their ends, so it is the middle that goes. */
static const char *shorten(const char *text, struct arena *arena)
{
    size_t length = strlen(text);

    if (length <= LONGEST_SHOWN)
        return text;
    return arena_format(arena, "%.*s…%s", (int)start_of_character(text, LONGEST_SHOWN / 3), text,
                        text + start_of_character(text, length - 2 * LONGEST_SHOWN / 3));
}

const char *history_describe_value(const struct history *history, int32_t value, struct arena *arena)
{
    const char *text = history_text(history, value);

    if (!text)
        return "nil";
    return history->spelled || history_is_number(text) ? shorten(text, arena)
                                                       : arena_format(arena, "\"%s\"", shorten(text, arena));
}

const char *history_describe_process(const struct history *history, int32_t process, struct arena *arena)
{
    const char *name = history_text(history, process);

    return arena_format(arena, "%s%s", history_is_number(name) ? "process " : "", shorten(name, arena));
}

const char *history_describe(const struct history *history, const struct history_operation *operation,
                             struct arena *arena)
{
    const char *who = history_describe_process(history, operation->process, arena);
    const char *value = history_describe_value(history, operation->value, arena);
    const char *key = history_text(history, operation->key);
    const char *place =
        !key ? "the register"
             : arena_format(arena, "%s%s", history_is_number(key) ? "key " : "", shorten(key, arena));
    const char *pair = key ? arena_format(arena, "%s = %s", place, value) : value;
    const char *end = operation->outcome == HISTORY_OK     ? ""
                      : operation->outcome == HISTORY_FAIL ? " (failed)"
                                                           : " (outcome unknown)";

    switch (operation->function) {
    case HISTORY_READ:
        return arena_format(arena, "%s reads %s%s", who, operation->outcome == HISTORY_OK ? pair : place,
                            end);
    case HISTORY_WRITE:
        return arena_format(arena, "%s writes %s%s", who, pair, end);
    case HISTORY_CAS:
        return arena_format(arena, "%s changes %s from %s to %s%s", who, place,
                            history_describe_value(history, operation->expected, arena), value, end);
    default:
        return arena_format(arena, "%s appends %s to %s%s", who, value, place, end);
    }
}
