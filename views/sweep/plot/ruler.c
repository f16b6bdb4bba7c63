/* The labels of the horizontal axis. They lie flat if all fit. Else a long or regular scale keeps some, and
 * other labels slant and move apart. */
#include "views/sweep/plot/figure.h"

enum { FLAT_GAP = 6, SLANTED_GAP = 20, LONGEST_LABEL = 150, HANDFUL = 6, FEW_PLACES = 12, TICK_LENGTH = 6 };

static bool have_room(const struct figure *figure, size_t left, size_t right)
{
    const char **labels = figure->ruler.labels;

    return figure_x(figure, right) - figure_x(figure, left) >=
           (canvas_text_width(labels[left], CENTRED) + canvas_text_width(labels[right], CENTRED)) / 2 +
               FLAT_GAP;
}

/* Whether labels that are so many places apart can lie flat. */
static bool fit_flat(const struct figure *figure, size_t stride)
{
    for (size_t place = stride; place < figure->across.place_count; place++)
        if (!have_room(figure, place - stride, place))
            return false;
    return true;
}

static bool is_regular(const struct figure *figure)
{
    for (size_t place = 2; place < figure->across.place_count; place++)
        if (fabs(figure_x(figure, place) - 2 * figure_x(figure, place - 1) + figure_x(figure, place - 2)) >
            1e-6)
            return false;
    return true;
}

/* Keeps every second label, or fifth, or tenth, and the round ones among them. False if too few would be
 * left. */
static bool thin_regularly(struct figure *figure)
{
    const struct across *across = &figure->across;
    size_t stride = 1;

    if (!across->is_to_scale || across->place_count <= HANDFUL || !is_regular(figure))
        return false;
    for (size_t i = 0; !fit_flat(figure, stride); i++)
        stride = i % 3 == 1 ? stride / 2 * 5 : stride * 2;
    if (across->place_count < 3 * stride)
        return false;

    double step = across->places[1].amount - across->places[0].amount;
    size_t first = (size_t)fmod(fabs(round(across->places[0].amount / step)), (double)stride);

    for (size_t place = 0; place < across->place_count; place++)
        if ((first + place) % stride)
            figure->ruler.labels[place] = NULL;
    return true;
}

static void thin_out(struct figure *figure)
{
    for (size_t place = 1, kept = 0; place < figure->across.place_count; place++)
        if (have_room(figure, kept, place))
            kept = place;
        else
            figure->ruler.labels[place] = NULL;
}

/* Each label pushes the next to the right, and the frame's side pushes them back. */
static void slant(struct figure *figure)
{
    double *middles = figure->ruler.middles, limit = figure->frame_width;

    figure->ruler.is_slanted = true;
    for (size_t place = 1; place < figure->across.place_count; place++)
        middles[place] = fmax(middles[place], middles[place - 1] + SLANTED_GAP);
    for (size_t place = figure->across.place_count; place-- > 0; limit = middles[place] - SLANTED_GAP)
        middles[place] = fmin(middles[place], limit);
}

static bool is_too_long(const char *label)
{
    return canvas_text_width(label, CENTRED) > LONGEST_LABEL;
}

/* A label that is too long stands in a footnote, and its number in its place. */
static void write_labels(struct figure *figure)
{
    struct arena *arena = &figure->canvas.arena;
    const struct across *across = &figure->across;

    figure->ruler.labels = arena_allocate(arena, across->place_count, sizeof *figure->ruler.labels);
    figure->ruler.middles = arena_allocate(arena, across->place_count, sizeof *figure->ruler.middles);
    for (size_t place = 0; place < across->place_count; place++) {
        const char *label = across->places[place].label;

        figure->ruler.labels[place] = is_too_long(label) ? arena_format(arena, "(%zu)", place + 1) : label;
        figure->ruler.middles[place] = figure_x(figure, place);
    }
}

static void make_room(struct figure *figure, size_t place)
{
    struct ruler *ruler = &figure->ruler;
    const char *whole = figure->across.places[place].label;
    double width = canvas_text_width(ruler->labels[place], CENTRED), x = ruler->middles[place];
    double angle = SLANT_DEGREES * M_PI / 180;

    if (is_too_long(whole))
        PUSH(figure->footnotes, arena_format(&figure->canvas.arena, "%s %s", ruler->labels[place], whole));
    ruler->height = fmax(ruler->height, TEXT_HEIGHT + (ruler->is_slanted ? width * sin(angle) : TICK_LENGTH));
    ruler->overhang = fmax(ruler->overhang, ruler->is_slanted ? width * cos(angle) + TEXT_HEIGHT / 2.0 - x
                                                              : width / 2 - fmin(x, figure->frame_width - x));
}

void ruler_arrange(struct figure *figure)
{
    const struct across *across = &figure->across;
    double marks = (double)figure->sections.at[0].count * MARK_WIDTH;

    figure->inset = across->is_ordered ? fmax(14, marks / 2 + 2) : 0;
    figure->frame_width =
        fmax(figure->frame_width,
             across->is_ordered ? 0 : (double)across->place_count * fmax(marks + MARK_WIDTH, SLANTED_GAP));
    write_labels(figure);
    if (!fit_flat(figure, 1) && !thin_regularly(figure)) {
        if (across->is_ordered && across->place_count > FEW_PLACES)
            thin_out(figure);
        else
            slant(figure);
    }
    for (size_t place = 0; place < across->place_count; place++)
        if (figure->ruler.labels[place])
            make_room(figure, place);
}

double ruler_draw(struct figure *figure, const struct panel *panel)
{
    const struct ruler *ruler = &figure->ruler;
    double bottom = panel->top + panel->height + FOOT_HEIGHT;

    canvas_stroke(&figure->canvas, STROKE_AXIS, AXIS_COLOUR, panel->left, bottom,
                  panel->left + figure->frame_width, bottom);
    for (size_t place = 0; place < figure->across.place_count; place++) {
        double x = panel->left + ruler->middles[place];

        if (!ruler->labels[place] || !*ruler->labels[place])
            continue;
        canvas_stroke(&figure->canvas, STROKE_AXIS, AXIS_COLOUR, panel->left + figure_x(figure, place),
                      bottom, x, bottom + TICK_LENGTH);
        canvas_text(&figure->canvas, x, bottom + (ruler->is_slanted ? 12 : 16),
                    ruler->is_slanted ? SLANTED : CENTRED, ruler->labels[place]);
    }
    return canvas_paragraph(&figure->canvas, panel->left + figure->frame_width / 2,
                            bottom + ruler->height + 2, figure->frame_width, CENTRED, figure->across.title);
}
