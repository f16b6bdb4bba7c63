/* One measure: its scale, its title and its frame, and what must be said below it. */
#include "base/json.h"
#include "views/sweep/plot/figure.h"

enum { LABEL_GAP = 8 };

/* Of the means of one line, or with `whole` of every run. */
static void include_line(struct extent *extent, const struct figure *figure, const struct line *line,
                         enum measure measure, bool whole)
{
    for (size_t place = 0; place < figure->across.place_count; place++) {
        const struct statistic *statistic = line_statistic(line, place, measure);

        if (statistic)
            extent_include(extent, statistic_mean(statistic));
        if (statistic && whole) {
            extent_include(extent, statistic->least);
            extent_include(extent, statistic->most);
        }
    }
}

static bool is_share(const struct tally *tally, enum measure measure)
{
    for (size_t i = 0; i < tally->groups.count; i++)
        if (tally->groups.at[i].measures[measure].count && !tally->groups.at[i].measures[measure].is_share)
            return false;
    return true;
}

/* The measurements set the scale. A bound widens it a little at most, and else leaves at the top. */
struct panel panel_fit(const struct figure *figure, const struct subject *subject)
{
    struct extent measured = {0};

    for (size_t i = 0; i < figure->lines.count; i++)
        include_line(&measured, figure, &figure->lines.at[i], subject->measure, true);
    if (!measured.count)
        return (struct panel){subject, .is_empty = true};
    if (is_share(figure->plot->tally, subject->measure))
        return (struct panel){subject, scale_of_shares(), .is_share = true};

    struct extent shown = measured;

    for (size_t i = 0; subject->bound_name && i < figure->lines.count; i++)
        for (size_t place = 0; place < figure->across.place_count; place++) {
            const struct statistic *bound = line_statistic(&figure->lines.at[i], place, subject->bound);

            if (bound && extent_has_room(&measured, statistic_mean(bound), figure->plot->log_y))
                extent_include(&shown, statistic_mean(bound));
        }
    return (struct panel){subject, scale_fit(&shown, figure->plot->log_y)};
}

double panel_indent(const struct figure *figure, const struct panel *panel)
{
    double indent = figure->ruler.overhang;

    for (size_t i = 0; i < panel->scale.tick_count; i++)
        indent = fmax(indent, canvas_text_width(panel->scale.ticks[i].label.text, FLUSH_RIGHT) + LABEL_GAP);
    return indent;
}

static const char *title_of(const struct panel *panel, const json_t *bound, struct arena *arena)
{
    const struct subject *subject = panel->subject;

    if (subject->measure == MEASURE_VIOLATED)
        return "runs that violated a property";
    if (subject->measure == MEASURE_ELAPSED)
        return "ms until the last delivery";
    if (subject->measure == MEASURE_TIME && *text_at(bound, "of"))
        return arena_format(arena, "ms until %s", text_at(bound, "of"));
    return panel->is_share ? arena_format(arena, "runs in which %s is true", subject->name) : subject->name;
}

double panel_draw_title(struct figure *figure, const struct panel *panel, double top)
{
    struct canvas *canvas = &figure->canvas;
    const char *name = panel->subject->bound_name;
    const json_t *bound = name ? json_object_get(figure->plot->tally->bounds, name) : NULL;

    top = canvas_paragraph(canvas, panel->left, top, figure->frame_width, TITLE,
                           arena_format(&canvas->arena, "%s%s", title_of(panel, bound, &canvas->arena),
                                        panel->scale.is_log ? " (log scale)" : ""));
    if (!*text_at(bound, "formula"))
        return top;
    return canvas_paragraph(canvas, panel->left, top, figure->frame_width, FLUSH_LEFT,
                            arena_format(&canvas->arena, "bound%s: %s",
                                         panel->subject->measure == MEASURE_TIME ? " with ideal links" : "",
                                         text_at(bound, "formula")));
}

static double remark_below(struct figure *figure, const struct panel *panel, double top, const char *text)
{
    return canvas_paragraph(&figure->canvas, panel->left, top, figure->frame_width, FLUSH_LEFT, text);
}

static bool meets_its_bound(const struct figure *figure, const struct panel *panel, const struct line *line)
{
    for (size_t place = 0; place < figure->across.place_count; place++) {
        const struct statistic *measured = line_statistic(line, place, panel->subject->measure),
                               *bound = line_statistic(line, place, panel->subject->bound);

        if (measured && bound && statistic_mean(measured) != statistic_mean(bound))
            return false;
    }
    return true;
}

/* What cannot be seen of a line, or "". */
static const char *tell_unseen(struct figure *figure, const struct panel *panel, const struct line *line)
{
    struct arena *arena = &figure->canvas.arena;
    struct extent measured = {0}, bound = {0};

    include_line(&measured, figure, line, panel->subject->measure, false);
    if (panel->subject->bound_name)
        include_line(&bound, figure, line, panel->subject->bound, false);
    if (!measured.count)
        return "No run has this measure";
    if (bound.count && panel_is_above(panel, bound.most))
        return arena_format(arena, "↑ The bound reaches %s", show_amount(bound.most).text);
    if (bound.count && meets_its_bound(figure, panel, line))
        return "The bound is met exactly";
    return "";
}

/* Each thing is said once, with the lines of which it is true, unless it is true of all. */
static double remark_unseen(struct figure *figure, const struct panel *panel, struct section section,
                            double top)
{
    struct arena *arena = &figure->canvas.arena;
    const char *remarks[PENS];

    for (size_t i = 0; i < section.count; i++)
        remarks[i] = tell_unseen(figure, panel, &section.lines[i]);
    for (size_t i = 0; i < section.count; i++) {
        const char *remark = remarks[i], *whose = "", *last = "";
        size_t count = 0;

        if (!*remark)
            continue;
        for (size_t other = i; other < section.count; other++)
            if (strcmp(remarks[other], remark) == 0) {
                whose = canvas_join(arena, whose, strchr(last, ',') ? "; " : ", ", last);
                last = section.lines[other].label;
                remarks[other] = "";
                count++;
            }
        whose = count < section.count ? canvas_join(arena, whose, " and ", last) : "";
        top = remark_below(figure, panel, top,
                           arena_format(arena, "%s.", canvas_join(arena, remark, " for ", whose)));
    }
    return top;
}

double panel_draw(struct figure *figure, const struct panel *panel, struct section section)
{
    for (const struct tick *tick = panel->scale.ticks; tick < panel->scale.ticks + panel->scale.tick_count;
         tick++) {
        double y = panel_y(panel, tick->value);

        canvas_stroke(&figure->canvas, STROKE_GRID, "#e2e8f0", panel->left, y,
                      panel->left + figure->frame_width, y);
        canvas_text(&figure->canvas, panel->left - LABEL_GAP, y, FLUSH_RIGHT, tick->label.text);
    }
    curves_draw(figure, panel, section);

    double bottom = ruler_draw(figure, panel) + 4;

    if (panel->scale.has_floor)
        bottom = remark_below(figure, panel, bottom,
                              "Zero and less have no logarithm, and lie on the lowest rule.");
    if (figure->plot->log_y && !panel->scale.is_log && !panel->is_share && !panel->is_empty)
        bottom = remark_below(figure, panel, bottom, "No value is above zero, so this scale is linear.");
    return remark_unseen(figure, panel, section, bottom);
}
