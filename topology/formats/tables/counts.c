#include "topology/formats/tables/counts.h"

#include "base/numbers.h"

bool counts_cover_numbers(const struct counts *counts)
{
    int64_t first = counts->lowest > 0 ? 1 : 0;

    return counts->lowest >= 0 && counts->highest < first + counts->nodes;
}

bool counts_match_links(const struct counts *counts)
{
    return counts->rows == counts->links;
}

bool counts_match_links_both_ways(const struct counts *counts)
{
    return counts->rows > 0 && counts->rows == 2 * counts->links && counts->links_are_mutual;
}

bool counts_match_nodes_and_links(const struct counts *counts)
{
    if (counts->links == UNCOUNTED)
        return counts->has_second_count;
    return counts->rows == counts->nodes + counts->links && !counts_match_links_both_ways(counts);
}

bool counts_match_metis(const struct counts *counts)
{
    if (counts->rows != counts->nodes || counts->cells != 2 * counts->links)
        return false;
    /* With as many links as nodes, the rows could be links too. A triangle is the same either way. */
    return !counts_match_links(counts) || (counts->lists_are_mutual && counts->nodes > 3);
}

static bool skip_titles(struct counts *counts, struct rows *rows)
{
    for (int titles = 0; titles <= TITLE_ROWS; titles++) {
        counts->before = rows->next;
        if (!rows_next(rows))
            return false;
        if (rows->count > 1 || cell_count(rows->cells[0]) >= 0)
            return true;
    }
    return false;
}

static bool take_counts(struct counts *counts, struct rows *rows)
{
    int64_t numbers[] = {UNCOUNTED, UNCOUNTED, UNCOUNTED};

    if (!skip_titles(counts, rows) || rows->count > COUNT_OF(numbers))
        return false;

    size_t width = rows->count;

    for (size_t i = 0; i < width; i++)
        if ((numbers[i] = cell_count(rows->cells[i])) < 0)
            return false;
    counts->nodes = numbers[0];
    counts->links = numbers[1];
    counts->third = numbers[2];
    counts->line = rows->next.line;
    counts->after = rows->next;
    /* The links' count may have a row of its own. */
    if (rows_next(rows) && width == 1 && rows->count == 1 && cell_count(rows->cells[0]) > 1) {
        counts->links = cell_count(rows->cells[0]);
        counts->after = rows->next;
    }
    counts->could_be_a_link = width > 1 && (rows->count == width || !rows->count);
    return counts->nodes > 0;
}

/* Over a set of pairs, these sum to zero if each pair comes in both orders. */
static uint64_t imbalance(int64_t a, int64_t b)
{
    return mix((uint64_t)a, (uint64_t)b) - mix((uint64_t)b, (uint64_t)a);
}

/* Contests end their input with a row of zeros, which is none of the counted links. */
static bool is_closing_row(const struct counts *counts, const struct rows *rows)
{
    bool links_are_complete = counts->rows > 0 && counts_match_links(counts);

    for (size_t i = 0; links_are_complete && i < rows->count; i++)
        if (cell_count(rows->cells[i]) != 0)
            return false;
    return links_are_complete && rows_are_at_end(rows);
}

/* Too many rows, or in a long table too high a number, for a first row that could be a link to be counts. */
static bool refutes_counts(const struct counts *counts)
{
    bool too_many = counts->rows > counts->nodes + 2 * most(counts->links, counts->third);

    return counts->could_be_a_link && counts->rows > ROWS_SAMPLED &&
           (too_many || counts->highest > counts->nodes);
}

static bool measure_rest(struct counts *counts, struct rows *rows, bool thorough)
{
    uint64_t link_balance = 0, list_balance = 0;

    counts->lowest = NEVER;
    rows->next = counts->after;
    if (!rows_next(rows) || !row_names_link_columns(rows))
        rows->next = counts->after;
    while (rows_next(rows)) {
        int64_t from = cell_count(rows->cells[0]), to = cell_count(rows_cell(rows, 1));

        if (!thorough && refutes_counts(counts))
            return false;
        if (is_closing_row(counts, rows)) {
            counts->closing_row = rows->source;
            break;
        }
        counts->has_second_count |=
            rows->count == 1 && counts->rows == counts->nodes && counts->links == UNCOUNTED;
        counts->rows++;
        counts->cells += (int64_t)rows->count;
        counts->lowest = least(counts->lowest, least(from, to));
        counts->highest = most(counts->highest, most(from, to));
        link_balance += imbalance(from, to);
        list_balance += imbalance(counts->rows, from) + imbalance(counts->rows, to);
    }
    if (counts->lowest < 0 || !counts->rows)
        counts->lowest = counts->highest = -1;
    counts->links_are_mutual = counts->lowest >= 0 && !link_balance;
    counts->lists_are_mutual = counts->lowest >= 0 && !list_balance;
    return true;
}

/* Matrix Market's "4 4 3", for rows, columns and links, is often seen without its banner. */
static bool are_sizes_of_a_matrix(const struct counts *counts)
{
    return counts->third != UNCOUNTED && counts->nodes == counts->links && !counts_match_links(counts);
}

static struct counts swapped(struct counts counts)
{
    int64_t first = counts.nodes;

    counts.nodes = counts.links;
    counts.links = first;
    return counts;
}

/* Some give the links' count first, or only that. */
static bool begins_with_links(const struct counts *counts)
{
    struct counts other = swapped(*counts);
    bool fits_as_it_is = counts_match_links(counts) || counts_match_links_both_ways(counts) ||
                         counts_match_nodes_and_links(counts) || counts_match_metis(counts);

    if (fits_as_it_is || !counts_match_links(&other) || counts->third != UNCOUNTED)
        return false;
    if (counts->links == UNCOUNTED)
        return !counts_cover_numbers(counts) || counts->highest + 1 < counts->nodes;
    return counts_cover_numbers(&other) && !counts->could_be_a_link;
}

bool counts_find(struct counts *counts, struct rows *rows, bool thorough)
{
    struct position start = rows->next;

    *counts = (struct counts){0};

    bool found = take_counts(counts, rows) && measure_rest(counts, rows, thorough);

    rows->next = start;
    if (found && are_sizes_of_a_matrix(counts)) {
        counts->links = counts->third;
        counts->third = UNCOUNTED;
    }
    if (found && begins_with_links(counts))
        *counts = swapped(*counts);
    return found;
}
