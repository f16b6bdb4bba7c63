/* An adjacency list: a row for each node, with its neighbours, as "a b c" or "a: b, c". After a colon each
 * may have a weight, as in "a: b 5, c 7". A link may be listed from one end, as networkx does, or from both.
 */
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/numbers.h"
#include "base/text.h"
#include "topology/formats/tables/tables.h"

struct survey {
    struct topology heads; /* the nodes that begin a row */
    size_t narrowest, widest;
    bool has_colons, has_weights;
    bool has_strangers;    /* neighbours without a row */
    bool is_symmetric;     /* each link is listed from both ends */
    bool repeats_as_links; /* two rows begin with the same two nodes */
};

/* After a colon, any separator will do. */
static struct rows rows_of_list(const struct rows *table, bool *has_colons)
{
    struct rows rows = {table->next, " \t,;"};

    *has_colons = rows_next(&rows) && (strrchr(rows.cells[0], ':') == strchr(rows.cells[0], '\0') - 1 ||
                                       strcmp(rows_cell(&rows, 1), ":") == 0);
    rows.next = table->next;
    rows.separators = *has_colons ? " \t,;:=[](){}" : table->separators;
    return rows;
}

static bool is_weight(const char *cell)
{
    return cell_is_number(cell) || cell_is_time(cell);
}

/* "a: b 5" has a number among names. Among numbers, only the marks of "1: 2:5", "1: 2(5)", "1: [(2, 5)]" or
 * "1: 2 5, 3 7" tell a weight from a neighbour. */
static bool shows_weights(const struct rows *rows)
{
    const char *list = rows->source + strcspn(rows->source, ":\r\n");
    size_t commas = 0;

    if (rows->count < 3 || !is_weight(rows->cells[2]))
        return false;
    if (!cell_is_number(rows->cells[0]) && !cell_is_number(rows->cells[1]))
        return true;
    list += strspn(list, ": \t");
    list += strspn(list, "[({") > 0;
    for (; !strchr("\r\n", *list); list++) {
        if (strchr(":=(", *list))
            return true;
        commas += *list == ',';
    }
    return commas && rows->count == 1 + 2 * (commas + 1);
}

/* False if a node has two rows. */
static bool survey_heads(struct survey *survey, struct rows *rows)
{
    struct failure bad_name;

    for (survey->narrowest = SIZE_MAX; rows_next(rows);) {
        int32_t known = survey->heads.node_count;

        if (topology_add_node(&survey->heads, rows->cells[0], &bad_name) < known)
            return false;
        survey->narrowest = rows->count < survey->narrowest ? rows->count : survey->narrowest;
        survey->widest = rows->count > survey->widest ? rows->count : survey->widest;
    }
    return true;
}

static uint64_t hash_of(const char *text)
{
    return XXH3_64bits(text, strlen(text));
}

static void survey_neighbours(struct survey *survey, struct rows *rows)
{
    int32_t *first_neighbour = allocate((size_t)survey->heads.node_count, sizeof *first_neighbour);
    uint64_t balance = 0; /* a link and its reverse cancel out */

    for (int32_t head = 0; rows_next(rows); head++) {
        int32_t first = first_neighbour[head] = topology_find_node(&survey->heads, rows_cell(rows, 1));

        survey->repeats_as_links |= first >= 0 && first < head && first_neighbour[first] == head;
        for (size_t i = 1; i < rows->count; i += 1 + survey->has_weights) {
            uint64_t from = hash_of(rows->cells[0]), to = hash_of(rows->cells[i]);
            uint64_t weight = survey->has_weights ? hash_of(rows_cell(rows, i + 1)) : 0;

            survey->has_strangers |= topology_find_node(&survey->heads, rows->cells[i]) < 0;
            balance += mix(mix(from, to), weight) - mix(mix(to, from), weight);
        }
    }
    survey->is_symmetric = !balance;
    free(first_neighbour);
}

/* False unless there are several rows, each for another node. */
static bool survey_rows(struct survey *survey, struct rows *rows)
{
    struct position start = rows->next;

    while (survey->has_colons && !survey->has_weights && rows_next(rows))
        survey->has_weights = shows_weights(rows);
    rows->next = start;
    if (!survey_heads(survey, rows))
        return false;
    rows->next = start;
    survey_neighbours(survey, rows);
    return survey->heads.node_count > 1;
}

static enum fit fit_of(const struct survey *survey)
{
    bool ragged = survey->narrowest<survey->widest, wider_than_a_link = survey->widest> 3;

    if (survey->has_colons)
        return FIT_YES;
    if (survey->has_strangers)
        return ragged && wider_than_a_link ? FIT_MAYBE : FIT_NO;
    if (ragged)
        return survey->narrowest == 1 || wider_than_a_link || survey->is_symmetric ? FIT_YES : FIT_MAYBE;
    if (!survey->is_symmetric || survey->widest <= 2)
        return FIT_NO;

    /* "1 2 3", "2 3 1" and "3 1 2" are the same ring as links with weights. */
    bool is_ring_either_way =
        !wider_than_a_link && !survey->repeats_as_links && cell_is_number(survey->heads.names.at[0]);

    return is_ring_either_way ? FIT_IF_TOLD : FIT_YES;
}

enum fit adjacency_fit(struct rows *rows)
{
    struct survey survey = {0};
    struct rows list = rows_of_list(rows, &survey.has_colons);
    bool could_be = survey.has_colons || !rows_are_long_and_even(rows);
    enum fit fit = could_be && survey_rows(&survey, &list) ? fit_of(&survey) : FIT_NO;

    topology_free(&survey.heads);
    rows_free(&list);
    return fit;
}

static bool read_row(struct sketch *sketch, const struct rows *rows, const struct survey *survey,
                     struct failure *failure)
{
    bool lists_twice = survey->is_symmetric && !sketch->reading->directed;

    for (size_t i = 1; i < rows->count; i += 1 + survey->has_weights) {
        const char *weight = survey->has_weights ? rows_cell(rows, i + 1) : "";

        if (survey->has_weights && !is_weight(weight))
            return REFUSE(failure, "\"%s\" has no weight; give one to every neighbour or to none",
                          rows->cells[i]);
        if (lists_twice && topology_find_node(&survey->heads, rows->cells[i]) <
                               topology_find_node(&survey->heads, rows->cells[0]))
            continue;
        sketch_note(sketch, "source", rows->cells[0]);
        sketch_note(sketch, "target", rows->cells[i]);
        sketch_note(sketch, cell_is_time(weight) ? "delay" : "weight", weight);
        if (!sketch_end_link(sketch, failure))
            return false;
    }
    return true;
}

bool read_adjacency(struct sketch *sketch, struct rows *table, struct failure *failure)
{
    struct survey survey = {0};
    struct rows rows = rows_of_list(table, &survey.has_colons);
    bool valid = true;

    survey_rows(&survey, &rows);
    for (rows.next = table->next; valid && rows_next(&rows);) {
        sketch->line = rows.next.line;
        sketch_note(sketch, "id", rows.cells[0]);
        valid = sketch_end_node(sketch, failure);
    }
    for (rows.next = table->next; valid && rows_next(&rows);) {
        sketch->line = rows.next.line;
        valid = read_row(sketch, &rows, &survey, failure);
    }
    topology_free(&survey.heads);
    rows_free(&rows);
    return valid;
}
