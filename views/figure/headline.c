#include "views/figure/headline.h"

#include "base/json.h"

/* The lines of trees and tables have runs of spaces, or no full stop. */
static bool is_sentence(const char *line)
{
    return *line && strchr(line, ' ') && *line != ' ' && !strstr(line, "  ") &&
           strchr(".!?", line[strlen(line) - 1]);
}

static const char *describe_trouble(const json_t *end, struct arena *arena)
{
    const char *first = NULL, *others = "";
    size_t i;
    json_t *property;

    json_array_foreach (json_object_get(json_object_get(end, "result"), "properties"), i, property) {
        const char *name = text_at(property, "name");

        if (!text_is(property, "verdict", "violated"))
            continue;
        if (first)
            others = arena_format(arena, "%s%s%s", others, *others ? ", " : " (also violated: ", name);
        else
            first = arena_format(arena, "%s is violated: %s", name, text_at(property, "detail"));
    }
    return first ? arena_format(arena, "%s%s%s", first, others, *others ? ")" : "") : text_at(end, "text");
}

struct headline headline_of(const json_t *end, struct arena *arena)
{
    struct headline headline = {describe_trouble(end, arena), ""};
    size_t i;
    json_t *line;

    json_array_foreach (json_object_get(end, "report"), i, line)
        if (!*headline.outcome && is_sentence(text_of(line)))
            headline.outcome = text_of(line);
    return headline;
}
