/* Names the lines, and explains whatever else was drawn. */
#include "views/sweep/plot/figure.h"

enum { SAMPLE_WIDTH = 26, TEXT_INDENT = SAMPLE_WIDTH + 6, ENTRY_GAP = 16 };

/* Entries follow one another like words. */
struct legend {
    struct figure *figure;
    double next, top, bottom; /* where the next entry may begin, and the row that is being filled */
    double x, y;              /* the middle of the latest entry's sample */
};

static void add_entry(struct legend *legend, double indent, const char *text)
{
    double right = legend->figure->width - MARGIN, width = indent + canvas_text_width(text, FLUSH_LEFT);

    if (legend->next + width + 1 > right) {
        legend->next = MARGIN;
        legend->top = legend->bottom;
    }
    legend->x = legend->next + SAMPLE_WIDTH / 2.0;
    legend->y = legend->top + TEXT_HEIGHT / 2.0;
    legend->bottom = canvas_paragraph(&legend->figure->canvas, legend->next + indent, legend->top,
                                      right - legend->next - indent, FLUSH_LEFT, text);
    legend->next += width + ENTRY_GAP;
}

static void add_stroke(struct legend *legend, enum stroke stroke, const char *colour, const char *text)
{
    add_entry(legend, TEXT_INDENT, text);
    canvas_stroke(&legend->figure->canvas, stroke, colour, legend->x - SAMPLE_WIDTH / 2.0, legend->y,
                  legend->x + SAMPLE_WIDTH / 2.0, legend->y);
}

static void add_sign(struct legend *legend, enum sign sign, const char *text)
{
    add_entry(legend, TEXT_INDENT, text);
    canvas_sign(&legend->figure->canvas, legend->x, legend->y, sign, AXIS_COLOUR);
}

double legend_draw_lines(struct figure *figure, struct section section, double top)
{
    struct legend legend = {figure, MARGIN, top, top};

    for (size_t pen = 0; section.count > 1 && pen < section.count; pen++) {
        if (figure->across.is_ordered)
            add_stroke(&legend, STROKE_MEASURED, pen_colour(pen), section.lines[pen].label);
        else
            add_entry(&legend, TEXT_INDENT, section.lines[pen].label);
        canvas_mark(&figure->canvas, legend.x, legend.y, pen);
    }
    return legend.bottom;
}

static const char *tell_seeds(const struct grid *grid, struct arena *arena)
{
    if (grid->seeds.count == 1)
        return arena_format(arena, "A point is one run, with seed %s.", grid->seeds.at[0]);
    return arena_format(arena, "A point is the mean over %s%s.",
                        grid->stride > 1 ? "this shard's share of " : "",
                        show_count((int64_t)grid->seeds.count, "seed").text);
}

static const char *tell_ending(struct figure *figure, enum ending ending, const char *words)
{
    const struct tally *tally = figure->plot->tally;

    return arena_format(&figure->canvas.arena, "%s (%s of %s)", words,
                        show_number(tally->endings[ending]).text, show_count(tally->grid->count, "run").text);
}

static void explain_endings(struct legend *legend)
{
    struct figure *figure = legend->figure;
    const struct tally *tally = figure->plot->tally;
    struct arena *arena = &figure->canvas.arena;
    const char *violated = "", *name;
    size_t left = json_object_size(tally->violated);
    json_t *ignored;

    json_object_foreach (tally->violated, name, ignored)
        violated = canvas_join(arena, violated, --left ? ", " : " or ", name);
    if (tally->endings[ENDING_VIOLATED])
        add_sign(legend, SIGN_VIOLATED,
                 tell_ending(figure, ENDING_VIOLATED, arena_format(arena, "a run violated %s", violated)));
    if (tally->endings[ENDING_FAILED])
        add_sign(legend, SIGN_FAILED,
                 tell_ending(figure, ENDING_FAILED, "a run failed, and gave no measures"));
}

double legend_draw_signs(struct figure *figure, double top)
{
    const struct tally *tally = figure->plot->tally;
    struct arena *arena = &figure->canvas.arena;
    struct legend legend = {figure, MARGIN, top, top};
    const char *notes = tell_seeds(tally->grid, arena);

    if (figure->has_spread)
        add_stroke(&legend, STROKE_SPREAD, AXIS_COLOUR, "least to most over the seeds");
    if (figure->has_dashes)
        add_stroke(&legend, STROKE_BOUND, AXIS_COLOUR, "upper bound");
    if (figure->has_limits)
        add_sign(&legend, SIGN_BOUND, "upper bound");
    explain_endings(&legend);
    if (tally->endings[ENDING_UNDECIDED])
        notes = arena_format(arena, "%s %s.", notes,
                             tell_ending(figure, ENDING_UNDECIDED, "Some left a property undecided"));
    if (figure->has_stripes)
        notes = canvas_join(arena, notes, " ", "Lines that would hide one another share a striped stroke.");
    if (figure->has_neighbours)
        notes = canvas_join(arena, notes, " ", "Marks that would meet stand side by side.");
    if (figure->across.note)
        notes = canvas_join(arena, notes, " ", figure->across.note);
    top = canvas_paragraph(&figure->canvas, MARGIN, legend.bottom, figure->width - 2 * MARGIN, FLUSH_LEFT,
                           notes);
    for (size_t i = 0; i < figure->footnotes.count; i++)
        top = canvas_paragraph(&figure->canvas, MARGIN, top, figure->width - 2 * MARGIN, FLUSH_LEFT,
                               figure->footnotes.at[i]);
    return top;
}
