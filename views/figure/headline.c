#include "views/figure/headline.h"

#include "base/json.h"

enum { SHORTEST_WRAPPED = 60 }; /* of a line whose sentence goes on in the next */

/* The lines of trees and tables have runs of spaces, or no full stop. */
static bool is_prose(const char *line)
{
    return *line && strchr(line, ' ') && *line != ' ' && !strstr(line, "  ");
}

static const char *first_sentence(const json_t *report, struct arena *arena)
{
    const char *begun = "";
    size_t i;
    json_t *item;

    json_array_foreach (report, i, item) {
        const char *line = text_of(item);

        if (is_prose(line) && strchr(".!?", line[strlen(line) - 1]))
            return arena_format(arena, "%s%s", begun, line);
        begun = is_prose(line) && strlen(line) >= SHORTEST_WRAPPED
                    ? arena_format(arena, "%.1000s%s ", begun, line)
                    : "";
    }
    return "";
}

static const json_t *properties_of(const json_t *end)
{
    return json_object_get(json_object_get(end, "result"), "properties");
}

const json_t *headline_violation(const json_t *end)
{
    size_t i;
    json_t *property;

    json_array_foreach (properties_of(end), i, property)
        if (text_is(property, "verdict", "violated"))
            return property;
    return NULL;
}

static const char *describe_trouble(const json_t *end, struct arena *arena)
{
    const json_t *first = headline_violation(end);
    const char *others = "";
    size_t i;
    json_t *property;

    if (!first)
        return text_at(end, "text");
    json_array_foreach (properties_of(end), i, property)
        if (property != first && text_is(property, "verdict", "violated"))
            others = arena_format(arena, "%s%s%s", others,
                                  *others ? ", " : "; also violated: ", text_at(property, "name"));
    return arena_format(arena, "%s is violated: %s%s", text_at(first, "name"), text_at(first, "detail"),
                        others);
}

struct headline headline_of(const json_t *end, struct arena *arena)
{
    return (struct headline){describe_trouble(end, arena),
                             first_sentence(json_object_get(end, "report"), arena)};
}
