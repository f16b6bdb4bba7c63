/* What parts the cells of a table. The last rows of a sample decide, as the first may be a title. */
#include <string.h>

#include "topology/formats/tables/tables.h"

/* What the rows look like when cut at one separator. */
struct trial {
    int rows, cut;  /* cut: into two cells or more */
    int weighted;   /* a number or a time stands in the third cell */
    int wordy;      /* something else does */
    size_t columns; /* of the last */
    bool is_ragged, has_header;
    unsigned holders; /* a bit for each of the first three columns that holds the rival separator */
    bool is_padded;   /* with the rival, as in "a, b" */
};

static int count_sample(struct rows *rows)
{
    struct position start = rows->next;
    int count = 0;

    while (count < ROWS_SAMPLED && rows_next(rows))
        count++;
    rows->next = start;
    return count;
}

/* By the separator itself, and not within quotes or networkx's dictionary. */
static bool is_cut(const struct rows *rows)
{
    bool quoted = false;

    for (const char *at = rows->source; !strchr("\r\n", *at) && (quoted || *at != '{'); at++) {
        if (!quoted && strchr(rows->separators, *at))
            return true;
        quoted ^= *at == '"';
    }
    return false;
}

static void examine(struct trial *trial, const struct rows *rows, char rival)
{
    const char *third = rows_cell(rows, 2);
    bool weighted = cell_is_number(third) || cell_is_time(third);

    trial->is_ragged |= trial->rows++ && rows->count != trial->columns;
    trial->columns = rows->count;
    trial->cut += rows->count > 1 && is_cut(rows);
    trial->weighted += weighted;
    trial->wordy += *third && !weighted && !strchr(third, '=');
    for (size_t column = 0; column < rows->count; column++) {
        const char *cell = rows->cells[column], *found = strchr(cell, rival);

        trial->holders |= found && !cell_is_number(cell) && column < 3 ? 1U << column : 0;
        trial->is_padded |= found && (found == cell || !strrchr(cell, rival)[1]);
    }
}

static struct trial try_separators(const char *text, const char *separators, char rival)
{
    struct rows rows = {{text}, separators};
    struct trial trial = {0};

    for (int row = 0, count = count_sample(&rows); row < count && rows_next(&rows); row++) {
        trial.has_header |= row < TITLE_ROWS && row_names_link_columns(&rows);
        if (row >= count / 2)
            examine(&trial, &rows, rival);
    }
    rows_free(&rows);
    return trial;
}

/* In "Alton,+North Bexley,+South 7" and in "a b 2,5", the commas part nothing. */
static bool spaces_do_better(const char *text, const struct trial *rival, char separator)
{
    struct trial spaced = try_separators(text, SPACES, separator);
    bool all_weighted = spaced.weighted == spaced.rows;

    if (rival->has_header || spaced.cut < spaced.rows || spaced.wordy || spaced.is_ragged || spaced.is_padded)
        return false;
    if (all_weighted && !spaced.holders)
        return true;
    return (rival->wordy || rival->cut < rival->rows) && (all_weighted || spaced.holders == 3);
}

const char *choose_separators(const char *text)
{
    static const char *const candidates[] = {"\t", ";", "|", ","};
    const char *likeliest = NULL;

    /* A header settles it, whatever the names below it hold. */
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        struct trial trial = try_separators(text, candidates[i], ' ');

        if (trial.cut && trial.has_header)
            return candidates[i];
        if (!likeliest && trial.cut && 2 * trial.cut >= trial.rows)
            likeliest = i && spaces_do_better(text, &trial, *candidates[i]) ? SPACES : candidates[i];
    }
    return likeliest ? likeliest : SPACES;
}
