#include "base/text.h"
#include "views/figure/sheet.h"

static const char *as_markup(struct sheet *sheet, const char *text)
{
    return text_markup(&sheet->arena, font_tame(&sheet->arena, text));
}

static void end_shape(struct sheet *sheet, const char *element, struct pen pen, const char *tip)
{
    fprintf(sheet->file, " stroke=\"%s\" stroke-width=\"%g\"", pen.colour, pen.width);
    if (pen.dashes)
        fprintf(sheet->file, " stroke-dasharray=\"%s\"", pen.dashes);
    if (tip)
        fprintf(sheet->file, "><title>%s</title></%s>\n", as_markup(sheet, tip), element);
    else
        fputs("/>\n", sheet->file);
}

void sheet_curve(struct sheet *sheet, const char *kind, struct curve curve, struct pen pen, const char *tip)
{
    fprintf(sheet->file, "<path class=\"%s\" d=\"M%.1f %.1fQ%.1f %.1f %.1f %.1f\"", kind, curve.from.x,
            curve.from.y, curve.control.x, curve.control.y, curve.to.x, curve.to.y);
    end_shape(sheet, "path", pen, tip);
}

void sheet_line(struct sheet *sheet, const char *kind, struct point from, struct point to, struct pen pen)
{
    sheet_curve(sheet, kind, curve_straight(from, to), pen, NULL);
}

void sheet_disc(struct sheet *sheet, const char *kind, struct point centre, double radius, struct pen pen,
                const char *fill, const char *tip)
{
    fprintf(sheet->file, "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%g\" fill=\"%s\"", kind, centre.x,
            centre.y, radius, fill);
    end_shape(sheet, "circle", pen, tip);
}

void sheet_cross(struct sheet *sheet, const char *kind, struct point centre, double radius, struct pen pen)
{
    fprintf(sheet->file, "<path class=\"%1$s\" d=\"M%2$.1f %3$.1fl%4$g %4$gm0 -%4$gl-%4$g %4$g\"", kind,
            centre.x - radius, centre.y - radius, 2 * radius);
    end_shape(sheet, "path", pen, NULL);
}

void sheet_box(struct sheet *sheet, const char *kind, struct box box, const char *fill)
{
    fprintf(sheet->file,
            "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n", kind,
            box.left, box.top, box.right - box.left, box.bottom - box.top, fill);
}

void sheet_write_text(struct sheet *sheet, const char *kind, struct point at, const char *anchor,
                      struct font font, const char *text)
{
    fprintf(
        sheet->file,
        "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\" font-size=\"%.1f\" text-anchor=\"%s\" fill=\"%s\"%s>%s</text>\n",
        kind, at.x, at.y + (FONT_ASCENT - FONT_LINE / 2) * font.size, font.size, anchor, font.colour,
        font.bold ? " font-weight=\"bold\"" : "", as_markup(sheet, text));
}

void sheet_text(struct sheet *sheet, const char *kind, struct point centre, struct font font,
                const char *text)
{
    sheet_write_text(sheet, kind, centre, "middle", font, text);
}

struct point label_extent(struct font font, const char *const *lines)
{
    struct point extent = {0};

    for (; *lines; lines++)
        extent =
            (struct point){fmax(extent.x, font_width(font, *lines) + 2), extent.y + FONT_LINE * font.size};
    return extent;
}

void sheet_label(struct sheet *sheet, const char *kind, struct spot spot, struct font font,
                 const char *const *lines)
{
    if (spot.on_a_line)
        sheet_box(sheet, "backing", spot.box, PAPER);
    for (int i = 0; spot.found && lines[i]; i++)
        sheet_text(sheet, kind,
                   (struct point){box_centre(spot.box).x, spot.box.top + (i + 0.5) * FONT_LINE * font.size},
                   font, lines[i]);
}

struct arrowhead arrowhead_at(struct point tip, struct point from, double length)
{
    struct point normal = point_normal(from, tip),
                 base = point_moved(tip, (struct point){normal.y, -normal.x}, length);

    return (struct arrowhead){tip, point_moved(base, normal, 0.4 * length),
                              point_moved(base, normal, -0.4 * length)};
}

struct box arrowhead_box(struct arrowhead head)
{
    return box_union(box_of_circle(head.tip, 0),
                     box_union(box_of_circle(head.left, 0), box_of_circle(head.right, 0)));
}

void sheet_arrowhead(struct sheet *sheet, struct arrowhead head, const char *colour)
{
    fprintf(sheet->file,
            "<polygon class=\"arrowhead\" points=\"%.1f,%.1f %.1f,%.1f %.1f,%.1f\" fill=\"%s\"/>\n",
            head.tip.x, head.tip.y, head.left.x, head.left.y, head.right.x, head.right.y, colour);
}

const char *side_colour(int32_t side)
{
    static const char *const colours[] = {"#e3f5ea", "#f0e9fc", "#fff1dc", "#e0f3f8", "#fce8f1", "#eef2d9"};

    return colours[(size_t)side % COUNT_OF(colours)];
}
