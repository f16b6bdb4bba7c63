/* An adjacency list: a row for each node, with its neighbours, as "a b c" or "a: b, c". A link may be listed
 * from one end, as networkx does, or from both. */
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/numbers.h"
#include "base/text.h"
#include "topology/formats/tables/tables.h"

struct survey {
    struct topology heads; /* the nodes that begin a row */
    size_t narrowest, widest;
    bool has_colons, has_strangers; /* a stranger is a neighbour without a row */
    bool is_symmetric;
};

/* After a colon, any separator will do. */
static struct rows rows_of_list(const struct rows *table, bool *has_colons)
{
    struct rows rows = {table->next, " \t,;"};

    *has_colons = rows_next(&rows) && (strrchr(rows.cells[0], ':') == strchr(rows.cells[0], '\0') - 1 ||
                                       strcmp(rows_cell(&rows, 1), ":") == 0);
    rows.next = table->next;
    rows.separators = *has_colons ? " \t,;:[]" : table->separators;
    return rows;
}

static uint64_t hash_of_pair(const char *a, const char *b)
{
    return mix(XXH3_64bits(a, strlen(a)), XXH3_64bits(b, strlen(b)));
}

/* False if a node has two rows. */
static bool survey_rows(struct survey *survey, struct rows *rows)
{
    struct position start = rows->next;
    struct failure bad_name;
    uint64_t balance = 0;

    for (survey->narrowest = SIZE_MAX; rows_next(rows);) {
        int32_t known = survey->heads.node_count;

        if (topology_add_node(&survey->heads, rows->cells[0], &bad_name) < known)
            return false;
        survey->narrowest = rows->count < survey->narrowest ? rows->count : survey->narrowest;
        survey->widest = rows->count > survey->widest ? rows->count : survey->widest;
    }
    for (rows->next = start; rows_next(rows);)
        for (size_t i = 1; i < rows->count; i++) {
            survey->has_strangers |= topology_find_node(&survey->heads, rows->cells[i]) < 0;
            balance +=
                hash_of_pair(rows->cells[0], rows->cells[i]) - hash_of_pair(rows->cells[i], rows->cells[0]);
        }
    survey->is_symmetric = !balance;
    return survey->heads.node_count > 1;
}

static enum fit fit_of(const struct survey *survey)
{
    bool ragged = survey->narrowest < survey->widest;

    if (survey->has_colons)
        return FIT_YES;
    if (survey->has_strangers)
        return ragged && survey->widest > 3 ? FIT_MAYBE : FIT_NO;
    if ((survey->is_symmetric && survey->widest > 2) ||
        (ragged && (survey->narrowest == 1 || survey->widest > 3)))
        return FIT_YES;
    return ragged ? FIT_MAYBE : FIT_NO;
}

static enum fit survey_list(struct survey *survey, const struct rows *table)
{
    struct rows rows = rows_of_list(table, &survey->has_colons);
    enum fit fit = survey_rows(survey, &rows) ? fit_of(survey) : FIT_NO;

    rows_free(&rows);
    return fit;
}

enum fit adjacency_fit(struct rows *rows)
{
    struct survey survey = {0};
    enum fit fit = survey_list(&survey, rows);

    topology_free(&survey.heads);
    return fit;
}

static bool read_row(struct sketch *sketch, const struct rows *rows, const struct survey *survey,
                     struct failure *failure)
{
    bool lists_twice = survey->is_symmetric && !sketch->reading->directed;

    if (survey->has_colons && rows->count > 1 && strpbrk(rows->cells[1], "({") &&
        !strpbrk(rows->cells[1], ")}"))
        return REFUSE(failure, "\"%s\" is no name; list only the neighbours, or write a link on each row",
                      rows->cells[1]);
    for (size_t i = 1; i < rows->count; i++) {
        if (lists_twice && topology_find_node(&survey->heads, rows->cells[i]) <
                               topology_find_node(&survey->heads, rows->cells[0]))
            continue;
        sketch_note(sketch, "source", rows->cells[0]);
        sketch_note(sketch, "target", rows->cells[i]);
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

    survey_list(&survey, table);
    while (valid && rows_next(&rows)) {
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
