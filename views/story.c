#include "views/story.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "engine/values/value_json.h"

enum { LONGEST_VALUE = 60 };

static char *tell_fields(json_t *object, bool named)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    const char *key;
    json_t *value;

    json_object_foreach (object, key, value) {
        char *written = json_is_string(value) ? format_text("%s", text_of(value))
                                              : json_dumps(value, JSON_STYLE | JSON_ENSURE_ASCII);

        if (*written)
            fprintf(file, "%s%s%s%s", ftell(file) ? ", " : "", named ? key : "", named ? " = " : "",
                    strlen(written) <= LONGEST_VALUE ? written : "…");
        free(written);
    }
    fclose(file);
    return text;
}

/* Many fields are told by their values alone. */
static char *tell_with_body(json_t *event, const char *verb, const char *to)
{
    char *body =
        tell_fields(json_object_get(event, "body"), json_object_size(json_object_get(event, "body")) < 3);
    char *words = format_text("%s %s%s%s%s%s%s", verb, text_at(event, "type"), *body ? " (" : "", body,
                              *body ? ")" : "", *to ? " to " : "", to);

    free(body);
    return words;
}

static char *tell_state(json_t *event)
{
    char *fields = tell_fields(json_object_get(event, "state"), true), *words = format_text("has %s", fields);

    free(fields);
    return words;
}

char *story_tell(json_t *event)
{
    const char *kind = text_at(event, "event");

    if (text_is(event, "type", "end-of-round"))
        return NULL;
    if (strcmp(kind, "send") == 0)
        return tell_with_body(event, "sends", text_at(event, "to"));
    if (strcmp(kind, "note") == 0)
        return tell_with_body(event, "notes", "");
    if (strcmp(kind, "state") == 0)
        return tell_state(event);
    if (strcmp(kind, "deliver") == 0)
        return format_text("receives %s from %s", text_at(event, "type"), text_at(event, "from"));
    if (strcmp(kind, "timer") == 0 && !text_is(event, "timer", "round"))
        return format_text("wakes on its timer \"%s\"", text_at(event, "timer"));
    if (strcmp(kind, "round") == 0)
        return format_text("begins round %" PRId64, integer_at(event, "round"));
    if (strcmp(kind, "record") == 0)
        return format_text("records its state for snapshot %" PRId64, integer_at(event, "snapshot"));
    if (strcmp(kind, "crash") == 0)
        return format_text("crashes");
    if (strcmp(kind, "late") == 0)
        return format_text("drops it, as its round is over");
    if (strcmp(kind, "fault") == 0)
        return format_text("fault: %s", text_at(event, "text"));
    if (strcmp(kind, "lose") == 0)
        return format_text("message %" PRId64 " is lost", integer_at(event, "id"));
    if (flag_at(event, "retransmission"))
        return format_text("%s retransmits to %s", text_at(event, "from"), text_at(event, "to"));
    return NULL;
}
