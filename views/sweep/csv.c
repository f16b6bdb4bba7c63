#include "views/sweep/csv.h"

#include <errno.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/os/files.h"
#include "base/text.h"
#include "base/units.h"
#include "engine/values/value_json.h"

static const json_t *first_facts(const struct csv *csv)
{
    return json_object_get(csv->tally->first, "facts");
}

bool csv_has_fixed_heading(const char *name)
{
    for (const struct column *column = tally_columns; column->heading; column++)
        if (strcmp(name, column->heading) == 0)
            return true;
    return TEXT_IS_ANY(name, "seed", "violated", "undecided", "failure");
}

/* A setting or a fact that has another column's name is told apart, as set.rounds or facts.rounds. */
static void write_headings(const struct csv *csv, struct arena *arena, FILE *file)
{
    const struct grid *grid = csv->tally->grid;
    const char *name;
    json_t *fact;

    for (const struct variable *variable = grid->variables.at;
         variable < grid->variables.at + grid->variables.count; variable++) {
        bool taken =
            csv_has_fixed_heading(variable->name) || json_object_get(first_facts(csv), variable->name);
        const char *prefix = !taken ? "" : variable->kind == VARIES_SETTING ? "set." : "option.";

        fprintf(file, "%s,", text_cell(arena, arena_format(arena, "%s%s", prefix, variable->name)));
    }
    fputs("seed", file);
    for (const struct column *column = tally_columns; column->heading; column++)
        fprintf(file, ",%s", column->heading);
    json_object_foreach ((json_t *)first_facts(csv), name, fact)
        if (!json_is_array(fact))
            fprintf(
                file, ",%s",
                text_cell(arena, csv_has_fixed_heading(name) ? arena_format(arena, "facts.%s", name) : name));
    fputs(",violated,undecided,failure\n", file);
}

static void write_cell(const json_t *value, struct arena *arena, FILE *file)
{
    putc(',', file);
    if (json_is_string(value))
        fputs(text_cell(arena, text_of(value)), file);
    else if (json_is_number(value) || json_is_boolean(value))
        json_dumpf(value, file, JSON_STYLE);
}

static const char *name_properties(const json_t *result, const char *verdict, struct arena *arena)
{
    const char *names = "";
    json_t *property;
    size_t i;

    json_array_foreach (json_object_get(result, "properties"), i, property)
        if (text_is(property, "verdict", verdict))
            names = arena_format(arena, "%s%s%s", names, *names ? " " : "", text_at(property, "name"));
    return text_cell(arena, names);
}

/* A row stays on one line, for tools that count or sort lines. */
static const char *tell_failure(const json_t *result, struct arena *arena)
{
    char *words = arena_format(arena, "%s", text_at(result, "error"));

    for (char *at = words; (at = strchr(at, '\n'));)
        *at = ' ';
    return text_cell(arena, words);
}

static void write_cells(const struct csv *csv, const json_t *result, struct arena *arena, FILE *file)
{
    const struct grid *grid = csv->tally->grid;
    const char *name;
    json_t *fact;

    for (size_t i = 0; i < grid->variables.count; i++)
        fprintf(file, "%s,", text_cell(arena, grid_value(grid, csv->rows, i)));
    json_dumpf(json_object_get(result, "seed"), file, JSON_STYLE);
    for (const struct column *column = tally_columns; column->heading; column++)
        write_cell(column_find(column, result), arena, file);
    json_object_foreach ((json_t *)first_facts(csv), name, fact)
        if (!json_is_array(fact))
            write_cell(json_object_get(json_object_get(result, "facts"), name), arena, file);
    fprintf(file, ",%s,%s,%s\n", name_properties(result, "violated", arena),
            name_properties(result, "undecided", arena), tell_failure(result, arena));
}

/* Without a result, the headings. */
static bool write_line(struct csv *csv, const json_t *result, struct failure *failure)
{
    struct arena arena = {0};
    char *line;
    size_t size;
    FILE *memory = open_memstream(&line, &size);

    if (result)
        write_cells(csv, result, &arena, memory);
    else
        write_headings(csv, &arena, memory);
    fclose(memory);

    bool written =
        file_append_whole(csv->file, line) || FAIL(failure, "cannot write %s: %s; it holds the first %s",
                                                   csv->file == stdout ? "the output" : csv->path,
                                                   strerror(errno), show_count(csv->rows, "run").text);

    csv->rows += written && result;
    free(line);
    arena_free(&arena);
    return written;
}

static bool write_waiting(struct csv *csv, struct failure *failure)
{
    bool well = true;

    if (!csv->file) {
        csv->file = strcmp(csv->path, "-") == 0 ? stdout : fopen(csv->path, "we");
        well = csv->file ? write_line(csv, NULL, failure)
                         : FAIL(failure, "cannot write %s: %s", csv->path, strerror(errno));
    }
    for (size_t i = 0; well && i < json_array_size(csv->waiting); i++)
        well = write_line(csv, json_array_get(csv->waiting, i), failure);
    json_array_clear(csv->waiting);
    return well;
}

bool csv_add(struct csv *csv, json_t *result, struct failure *failure)
{
    if (!csv->path)
        return true;
    if (!csv->waiting)
        csv->waiting = json_array();
    json_array_append(csv->waiting, result);
    return !csv->tally->first || write_waiting(csv, failure);
}

bool csv_finish(struct csv *csv, struct failure *failure)
{
    return !csv->path || write_waiting(csv, failure);
}

void csv_close(struct csv *csv)
{
    if (csv->file && csv->file != stdout)
        fclose(csv->file);
    json_decref(csv->waiting);
}
