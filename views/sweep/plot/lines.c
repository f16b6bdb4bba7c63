/* Sorts a sweep's groups into lines: one for each combination of the variables that do not go across. */
#include <strings.h>

#include "base/json.h"
#include "views/sweep/plot/figure.h"

size_t lines_count(const struct grid *grid, size_t across)
{
    size_t count = 1;

    for (size_t i = 0; i < grid->variables.count; i++)
        if (i != across)
            count *= grid->variables.at[i].values.count;
    return count;
}

static struct seat seat_of(const struct across *across, const struct grid *grid, int64_t run)
{
    return across->seats[grid->variables.count ? grid_value_index(grid, run, across->variable) : 0];
}

static size_t line_number(const struct across *across, const struct grid *grid, int64_t run)
{
    size_t number = 0;

    for (size_t i = 0; i < grid->variables.count; i++)
        if (i != across->variable)
            number = number * grid->variables.at[i].values.count + grid_value_index(grid, run, i);
    return number * across->family_count + seat_of(across, grid, run).family;
}

/* Where it can, a section takes all values of the last variables, so that a pen means the same in each. */
static size_t choose_lines_per_section(const struct across *across, const struct grid *grid)
{
    size_t lines = across->family_count;

    for (size_t i = grid->variables.count; i-- > 0 && lines <= PENS;) {
        size_t values = i == across->variable ? 1 : grid->variables.at[i].values.count;

        if (lines > 1 && lines * values > PENS)
            break;
        lines *= values;
    }

    size_t sections = (lines + PENS - 1) / PENS;

    return (lines + sections - 1) / sections;
}

/* What a line says of a variable. Of the one across it has only a family, if that. */
static const char *describe(struct figure *figure, const struct line *line, size_t variable)
{
    const struct grid *grid = figure->plot->tally->grid;
    const struct across *across = &figure->across;
    const char *name = grid->variables.at[variable].name, *value = grid_value(grid, line->run, variable);

    if (variable == across->variable)
        return across->families ? across->families[seat_of(across, grid, line->run).family] : "";
    if (grid->variables.at[variable].kind == VARIES_TOPOLOGY || strcasecmp(name, "algorithm") == 0)
        return value;
    return arena_format(&figure->canvas.arena, "%s = %s", name, value);
}

/* The algorithm and the topology, unless they vary. */
static const char *describe_constants(const struct tally *tally, struct arena *arena)
{
    const char *algorithm = text_at(tally->first, "algorithm"),
               *topology = text_at(json_object_get(tally->first, "topology"), "name");

    for (size_t i = 0; i < tally->grid->variables.count; i++) {
        if (strcasecmp(tally->grid->variables.at[i].name, "algorithm") == 0)
            algorithm = "";
        if (tally->grid->variables.at[i].kind == VARIES_TOPOLOGY)
            topology = "";
    }
    return canvas_join(arena, algorithm, " on ", topology);
}

static struct section make_section(struct figure *figure, struct line *lines, size_t count)
{
    const struct tally *tally = figure->plot->tally;
    struct arena *arena = &figure->canvas.arena;
    struct section section = {lines, count, describe_constants(tally, arena)};

    for (size_t variable = 0; variable < tally->grid->variables.count; variable++) {
        const char *first = describe(figure, lines, variable);
        bool differs = false;

        for (size_t i = 1; i < count; i++)
            differs |= strcmp(first, describe(figure, &lines[i], variable)) != 0;
        for (size_t i = 0; differs && i < count; i++)
            lines[i].label = canvas_join(arena, lines[i].label, ", ", describe(figure, &lines[i], variable));
        if (!differs)
            section.title = canvas_join(arena, section.title, ", ", first);
    }
    return section;
}

void lines_gather(struct figure *figure)
{
    const struct tally *tally = figure->plot->tally;
    const struct across *across = &figure->across;
    struct line lines[MOST_LINES] = {0};

    for (size_t i = 0; i < tally->groups.count; i++) {
        const struct group *group = &tally->groups.at[i];
        struct line *line = &lines[line_number(across, tally->grid, group->first_run)];

        if (!line->groups)
            *line = (struct line){
                group->first_run, "",
                arena_allocate(&figure->canvas.arena, across->place_count, sizeof *line->groups)};
        line->groups[seat_of(across, tally->grid, group->first_run).place] = group;
    }
    /* A shard may have no run of some lines. */
    for (size_t i = 0; i < MOST_LINES; i++)
        if (lines[i].groups)
            PUSH(figure->lines, lines[i]);

    size_t per_section = choose_lines_per_section(across, tally->grid);

    for (size_t i = 0; i < figure->lines.count; i += per_section)
        PUSH(figure->sections,
             make_section(figure, figure->lines.at + i,
                          figure->lines.count - i < per_section ? figure->lines.count - i : per_section));
}
