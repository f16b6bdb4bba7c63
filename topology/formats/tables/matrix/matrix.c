/* A matrix of zeros and ones says which nodes are linked. Any other gives the delays, unless its caption
 * names another quantity, or the run needs weights. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "topology/formats/tables/matrix/caption.h"
#include "topology/formats/tables/matrix/sheet.h"

#define NOWHERE SIZE_MAX

struct matrix {
    struct sketch *sketch;
    struct sheet sheet;
    struct caption caption;
    int32_t *node_of_row, *node_of_column;
    size_t *row_of_node, *column_of_node; /* or NOWHERE */
    const char *key;                      /* of the numbers, or NULL */
    const char *back_key;                 /* for the other direction, or NULL: a link has one weight */
};

static bool check_shape(const struct matrix *matrix, struct failure *failure)
{
    const struct sheet *sheet = &matrix->sheet;
    const struct sheet_row *rows = sheet_row(sheet, 0);

    for (size_t i = 0; i < sheet->height; i++) {
        matrix->sketch->line = rows[i].line;
        for (size_t j = 0; j < sheet->width; j++)
            if (entry_is_word(sheet_value(sheet, i, j)))
                return REFUSE(failure, "\"%s\" is no number", sheet_value(sheet, i, j));
        if (i && !sheet_row_is_whole(sheet, i))
            return REFUSE(failure, "this row has %zu cells, and the one before %zu; write 0 for no link",
                          rows[i].count, rows[i - 1].count);
    }
    matrix->sketch->line = 0;
    return sheet->matches_by_label || sheet->height == sheet->width ||
           REFUSE(failure, "it has %zu rows and %zu columns, but needs one of each for every node",
                  sheet->height, sheet->width);
}

static int32_t add_node(struct sketch *sketch, const char *id, const char *label, struct failure *failure)
{
    sketch_note(sketch, "id", id);
    sketch_note(sketch, "label", label ? label : "");
    return sketch_end_node(sketch, failure) ? sketch->graph.node_count - 1 : -1;
}

static bool add_nodes(struct matrix *matrix, struct failure *failure)
{
    const struct sheet *sheet = &matrix->sheet;
    struct sketch *sketch = matrix->sketch;

    for (size_t i = 0; i < sheet->height + sheet->width; i++)
        matrix->row_of_node[i] = matrix->column_of_node[i] = NOWHERE;
    for (size_t i = 0; i < sheet->height; i++) {
        const char *label = sheet->has_row_labels ? sheet_row_label(sheet, i) : sheet_column_label(sheet, i);
        const char *id = sheet->matches_by_label ? label : arena_format(&sketch->arena, "%zu", i);

        if ((matrix->node_of_row[i] = add_node(sketch, id, label, failure)) < 0)
            return false;
        matrix->row_of_node[matrix->node_of_row[i]] = i;
    }
    for (size_t j = 0; j < sheet->width; j++) {
        const char *label = sheet_column_label(sheet, j);
        int32_t node = sheet->matches_by_label ? topology_find_node(&sketch->graph, label) : (int32_t)j;

        if (node < 0 && (node = add_node(sketch, label, NULL, failure)) < 0)
            return false;
        matrix->node_of_column[j] = node;
        matrix->column_of_node[node] = j;
    }
    return true;
}

/* Sources and destinations may differ, but more often a label is mistyped, or heads sums. */
static bool check_lone_labels(const struct matrix *matrix, struct failure *failure)
{
    const struct topology *graph = &matrix->sketch->graph;
    const char *lone = NULL;

    for (int32_t node = graph->node_count; node--;) {
        if (matrix->row_of_node[node] != NOWHERE && matrix->column_of_node[node] != NOWHERE)
            continue;
        lone = graph->names.at[node];
        if (TEXT_IS_ANY(lone, "total", "sum", "average", "avg", "mean", "min", "max"))
            return REFUSE(failure, "\"%s\" is no node; take its row or column out", lone);
    }
    if (lone)
        reading_remark(matrix->sketch->reading,
                       "some nodes, such as \"%s\", have only a row or only a column", lone);
    return true;
}

/* The entry for the other direction. */
static const char *mirror(const struct matrix *matrix, size_t i, size_t j)
{
    size_t row = matrix->row_of_node[matrix->node_of_column[j]];
    size_t column = matrix->column_of_node[matrix->node_of_row[i]];

    return row == NOWHERE || column == NOWHERE ? "" : sheet_value(&matrix->sheet, row, column);
}

static bool holds_link(const struct matrix *matrix, size_t i, size_t j)
{
    return matrix->node_of_row[i] != matrix->node_of_column[j] &&
           entry_is_link(sheet_value(&matrix->sheet, i, j));
}

struct survey {
    bool above, below; /* the diagonal, there are links */
    bool one_way;      /* some link has a 0 for the way back */
    bool has_numbers;  /* other than 1 */
    bool has_times;    /* such as 5ms */
    bool has_negative, has_minus_one;
    bool is_lopsided; /* the two directions of some link differ */
};

static struct survey survey_links(const struct matrix *matrix)
{
    struct survey survey = {0};

    for (size_t i = 0; i < matrix->sheet.height; i++)
        for (size_t j = 0; j < matrix->sheet.width; j++) {
            const char *value = sheet_value(&matrix->sheet, i, j);

            if (!holds_link(matrix, i, j)) {
                survey.has_minus_one |= *value == '-' && entry_number(value) == -1 &&
                                        matrix->node_of_row[i] != matrix->node_of_column[j];
                continue;
            }

            const char *back = mirror(matrix, i, j);

            survey.above |= matrix->node_of_row[i] < matrix->node_of_column[j];
            survey.below |= matrix->node_of_row[i] > matrix->node_of_column[j];
            survey.one_way |= entry_of(back) == ENTRY_NO_LINK;
            survey.has_numbers |= entry_of(value) == ENTRY_NUMBER;
            survey.has_times |= cell_is_time(value);
            survey.has_negative |= *value == '-';
            survey.is_lopsided |= entry_is_link(back) && entry_number(back) != entry_number(value);
        }
    return survey;
}

static bool gives_needed_weights(const struct matrix *matrix, const struct survey *survey)
{
    const struct reading *reading = matrix->sketch->reading;

    return reading->needs_weights && !reading->weight_is_delay && survey->has_numbers && !survey->has_times &&
           !matrix->caption.time_unit && !matrix->caption.names_delays;
}

/* A blank is a direction that was not measured, and takes the other's delay. A 0 is a direction without a
 * link, unless a whole triangle was left so. */
static void choose_direction(struct sketch *sketch, const struct survey *survey)
{
    bool is_triangle = !survey->above || !survey->below;

    sketch->graph.directed = sketch->reading->directed || (survey->one_way && !is_triangle);
    if (survey->one_way && !sketch->graph.directed)
        reading_remark(sketch->reading,
                       "only a triangle is filled in, so its links go both ways (--directed)");
}

static void choose_meaning(struct matrix *matrix, const struct survey *survey)
{
    struct reading *reading = matrix->sketch->reading;
    const struct caption *caption = &matrix->caption;
    const char *unit = caption->time_unit ? caption->time_unit : "ms";

    if (!survey->has_numbers && !caption->time_unit && !reading->weight_is_delay)
        return;
    if (gives_needed_weights(matrix, survey)) {
        matrix->key = "weight";
        matrix->sketch->graph.directed |= survey->is_lopsided; /* a link has one weight */
        reading_remark(reading, "its numbers are taken for weights%s",
                       survey->is_lopsided ? ", of one-way links, as it is not symmetric" : "");
        return;
    }
    if (caption_rules_out_delays(caption) && !reading->weight_is_delay) {
        matrix->key = "weight";
        reading_remark(reading, "its numbers are taken for weights, as it speaks of %s",
                       caption->other_quantity);
        return;
    }
    matrix->key =
        arena_format(&matrix->sheet.arena, "%s (%s)", reading->weight_is_delay ? "weight" : "delay", unit);
    matrix->back_key = arena_format(&matrix->sheet.arena, "back %s", matrix->key);
    reading_remark(reading, "its numbers are taken for one-way delays in %s", unit);
}

/* Whether one link can stand for an entry and for the one of the way back. */
static bool shares_link(const struct matrix *matrix, const char *value, const char *back)
{
    if (matrix->sketch->graph.directed || !entry_is_link(back))
        return false;
    return matrix->back_key || entry_number(value) == entry_number(back) || !matrix->key;
}

static bool add_link(const struct matrix *matrix, size_t i, size_t j, struct failure *failure)
{
    struct sketch *sketch = matrix->sketch;
    int32_t from = matrix->node_of_row[i], to = matrix->node_of_column[j];
    const char *value = sheet_value(&matrix->sheet, i, j), *back = mirror(matrix, i, j);
    bool shared = shares_link(matrix, value, back);

    if (shared && from > to)
        return true;
    sketch->line = sheet_row(&matrix->sheet, i)->line;
    sketch_note(sketch, "source", sketch->graph.names.at[from]);
    sketch_note(sketch, "target", sketch->graph.names.at[to]);
    if (matrix->key)
        sketch_note(sketch, matrix->key, value);
    if (matrix->back_key && shared)
        sketch_note(sketch, matrix->back_key, back);
    return sketch_end_link(sketch, failure);
}

/* The corner is nearest to the numbers, so its unit counts first. */
static void read_caption(struct matrix *matrix, struct rows *rows)
{
    caption_read(&matrix->caption, sheet_corner(&matrix->sheet));
    while (rows->next.line + 1 < sheet_first_line(&matrix->sheet) && rows_next_or_comment(rows)) {
        int length = (int)strcspn(rows->source, "\r\n");

        caption_read(&matrix->caption, arena_format(&matrix->sheet.arena, "%.*s", length, rows->source));
    }
}

static bool read_sheet(struct matrix *matrix, struct rows *rows, struct failure *failure)
{
    size_t most_nodes = matrix->sheet.height + matrix->sheet.width;
    struct arena *arena = &matrix->sheet.arena;

    matrix->node_of_row = arena_allocate(arena, most_nodes, sizeof(int32_t));
    matrix->node_of_column = arena_allocate(arena, most_nodes, sizeof(int32_t));
    matrix->row_of_node = arena_allocate(arena, most_nodes, sizeof(size_t));
    matrix->column_of_node = arena_allocate(arena, most_nodes, sizeof(size_t));
    if (!check_shape(matrix, failure) || !add_nodes(matrix, failure) || !check_lone_labels(matrix, failure))
        return false;

    struct survey survey = survey_links(matrix);

    read_caption(matrix, rows);
    if (gives_needed_weights(matrix, &survey) && survey.has_negative && survey.has_minus_one)
        return REFUSE(
            failure,
            "in a matrix -1 means no link, but among other negative numbers it may be a weight; list the links, one on each row");
    choose_direction(matrix->sketch, &survey);
    choose_meaning(matrix, &survey);
    for (size_t i = 0; i < matrix->sheet.height; i++)
        for (size_t j = 0; j < matrix->sheet.width; j++)
            if (holds_link(matrix, i, j) && !add_link(matrix, i, j, failure))
                return false;
    return true;
}

bool read_matrix(struct sketch *sketch, struct rows *rows, struct failure *failure)
{
    struct matrix matrix = {sketch};
    bool valid =
        sheet_find(&matrix.sheet, rows) != FIT_NO
            ? read_sheet(&matrix, rows, failure)
            : REFUSE(failure, "a matrix has a row and a column of numbers for every node, and this has not");

    sheet_free(&matrix.sheet);
    return valid;
}

enum fit matrix_fit(struct rows *rows)
{
    struct sheet sheet = {0};
    enum fit fit = sheet_find(&sheet, rows);

    sheet_free(&sheet);
    return fit;
}
