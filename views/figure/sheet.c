#include "views/figure/sheet.h"

#include <stdlib.h>
#include <string.h>

#include "views/figure/headline.h"

enum {
    MARGIN = 18,
    NARROWEST = 480,
    WIDEST_TEXT = 1100, /* at the usual size */
    LONGEST_TEXT = 600, /* in characters */
    SAMPLE = 26,        /* the width of a key's shape */
};

/* Text that runs down the sheet, above or below the drawing. It is larger on a large sheet, which will be
 * shrunk. */
struct column {
    struct sheet *sheet;
    double left, width, zoom;
    struct point at;
    bool only_measures;
};

void sheet_init(struct sheet *sheet)
{
    *sheet = (struct sheet){0};
    sheet->file = open_memstream(&sheet->drawing, &sheet->size);
    if (!sheet->file)
        out_of_memory();
}

void sheet_add_key(struct sheet *sheet, struct key key, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    key.text = font_shorten(&sheet->arena, arena_format_list(&sheet->arena, format, arguments), LONGEST_TEXT);
    va_end(arguments);
    PUSH(sheet->keys, key);
}

static double line_height(struct font font)
{
    return 1.4 * font.size;
}

/* From where the column is at, and leaves it below the last line. */
static void write_paragraph(struct column *column, const char *kind, struct font font, const char *text)
{
    while (*text) {
        size_t length = font_wrap(font, text, column->left + column->width - column->at.x);

        if (!column->only_measures)
            sheet_write_text(column->sheet, kind,
                             (struct point){column->at.x, column->at.y + line_height(font) / 2}, "start",
                             font, arena_format(&column->sheet->arena, "%.*s", (int)length, text));
        column->at.y += line_height(font);
        text += length + strspn(text + length, " ");
    }
}

static void write_heading(struct column *column, const char *title, struct headline headline)
{
    struct arena *arena = &column->sheet->arena;

    write_paragraph(column, "title", (struct font){18 * column->zoom, INK, true}, title);
    write_paragraph(column, "headline", (struct font){14 * column->zoom, WRONG},
                    font_shorten(arena, headline.trouble, LONGEST_TEXT));
    write_paragraph(column, "headline", (struct font){14 * column->zoom, INK},
                    font_shorten(arena, headline.outcome, LONGEST_TEXT));
}

static void draw_sample(struct sheet *sheet, const struct key *key, struct point left)
{
    struct point right = {left.x + SAMPLE, left.y}, short_of_it = {right.x - 6, left.y};

    if (key->shape == KEY_DISC)
        sheet_disc(sheet, "sample", short_of_it, 6, key->pen, key->fill, NULL);
    else if (key->shape != KEY_WORDS)
        sheet_line(sheet, "sample", left, key->shape == KEY_LINE ? right : short_of_it, key->pen);
    if (key->shape == KEY_ARROW)
        sheet_arrowhead(sheet, arrowhead_at(right, left, 10), key->pen.colour);
    if (key->shape == KEY_RING)
        sheet_disc(sheet, "sample", short_of_it, 3.5, key->pen, PAPER, NULL);
    if (key->shape == KEY_CROSS)
        sheet_cross(sheet, "sample", short_of_it, 4, (struct pen){key->pen.colour, 2});
}

/* Keys stand side by side while they fit. */
static void write_legend(struct column *column)
{
    struct font font = {12 * column->zoom, FAINT};
    double bottom = column->at.y;

    for (size_t i = 0; i < column->sheet->keys.count; i++) {
        const struct key *key = &column->sheet->keys.at[i];
        double indent = key->shape == KEY_WORDS ? 0 : SAMPLE + 6,
               width = indent + font_width(font, key->text);

        if (key->begins_row || column->at.x + width + 1 > column->left + column->width)
            column->at = (struct point){column->left, bottom + 2};

        struct point start = column->at;

        draw_sample(column->sheet, key, (struct point){start.x, start.y + line_height(font) / 2});
        column->at.x += indent;
        write_paragraph(column, "key", font, key->text);
        bottom = column->at.y;
        column->at = (struct point){start.x + width + 16 * column->zoom, start.y};
    }
    column->at.y = bottom;
}

void sheet_finish(struct sheet *sheet, struct box drawing, const char *title, const json_t *end, FILE *file)
{
    struct headline headline = headline_of(end, &sheet->arena);
    double width = fmax(drawing.right - drawing.left, NARROWEST), left = box_centre(drawing).x - width / 2;
    double zoom = fmax(1, fmin(width / 1200, (drawing.bottom - drawing.top) / 600));
    struct column column = {sheet, left,      fmin(width, WIDEST_TEXT * zoom),
                            zoom,  {left, 0}, .only_measures = true};

    write_heading(&column, title, headline);

    double top = drawing.top - MARGIN - column.at.y;

    column.only_measures = false;
    column.at.y = top;
    write_heading(&column, title, headline);
    column.at.y = drawing.bottom + (sheet->keys.count ? MARGIN : 0);
    write_legend(&column);
    fclose(sheet->file);
    fprintf(
        file,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"%1$.0f %2$.0f %3$.0f %4$.0f\" width=\"%3$.0f\" "
        "height=\"%4$.0f\" fill=\"none\" font-family=\"" FONT_FAMILY "\">\n"
        "<rect x=\"%1$.0f\" y=\"%2$.0f\" width=\"%3$.0f\" height=\"%4$.0f\" fill=\"" PAPER
        "\"/>\n%5$s</svg>\n",
        left - MARGIN, top - MARGIN, width + 2 * MARGIN, column.at.y - top + 2 * MARGIN, sheet->drawing);
    free(sheet->drawing);
    free(sheet->keys.at);
    arena_free(&sheet->arena);
}
