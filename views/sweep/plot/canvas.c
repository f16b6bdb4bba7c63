#include "views/sweep/plot/canvas.h"

#include <string.h>

#include "base/text.h"
#include "views/figure/font.h"

enum { FONT_SIZE = 13, TITLE_SIZE = 14, HEADING_SIZE = 17 };

#define MAGNIFICATION 1.25

static const struct pen {
    const char *colour, *shape;
} pens[PENS] = {
    {"#2563eb", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"},
    {"#d97706", "m-3.5-3.5h7v7h-7z"},
    {"#0d9488", "m0-5l4.5 8.5h-9z"},
    {"#9333ea", "m0-5l4.5 5l-4.5 5l-4.5-5z"},
    {"#1e293b", "m0 5l4.5-8.5h-9z"},
    {"#65a30d", "m-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z"},
    {"#f472b6", "m-4.5 0l8.5-4.5v9z"},
    {"#38bdf8", "m4.5 0l-8.5-4.5v9z"},
};

void canvas_write(FILE *file, double width, double height, const char *inside)
{
    fprintf(
        file,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %.0f %.0f\" width=\"%.0f\" height=\"%.0f\""
        " font-family=\"" FONT_FAMILY "\" font-size=\"%d\" fill=\"#334155\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</svg>\n",
        width, height, MAGNIFICATION * width, MAGNIFICATION * height, FONT_SIZE, inside);
}

const char *canvas_join(struct arena *arena, const char *first, const char *joint, const char *second)
{
    return arena_format(arena, "%s%s%s", first, *first && *second ? joint : "", second);
}

static struct font font_of(enum lettering lettering)
{
    if (lettering == TITLE || lettering == HEADING)
        return (struct font){lettering == TITLE ? TITLE_SIZE : HEADING_SIZE, "#0f172a", .bold = true};
    return (struct font){FONT_SIZE};
}

double canvas_text_width(const char *text, enum lettering lettering)
{
    return font_width(font_of(lettering), text);
}

void canvas_text(struct canvas *canvas, double x, double y, enum lettering lettering, const char *text)
{
    struct font font = font_of(lettering);

    fprintf(canvas->file, "<text x=\"%.1f\" y=\"%.1f\"", x, y + font.size / 3);
    if (font.bold)
        fprintf(canvas->file, " font-size=\"%g\" font-weight=\"bold\" fill=\"%s\"", font.size, font.colour);
    else if (lettering != FLUSH_LEFT)
        fprintf(canvas->file, " text-anchor=\"%s\"", lettering == CENTRED ? "middle" : "end");
    if (lettering == SLANTED)
        fprintf(canvas->file, " transform=\"rotate(%d %.1f %.1f)\"", -SLANT_DEGREES, x, y);
    fprintf(canvas->file, ">%s</text>\n", text_markup(&canvas->arena, font_tame(&canvas->arena, text)));
}

double canvas_paragraph(struct canvas *canvas, double x, double top, double width, enum lettering lettering,
                        const char *text)
{
    double pitch = lettering == HEADING ? TEXT_HEIGHT + 4 : TEXT_HEIGHT;

    while (*text) {
        size_t length = font_wrap(font_of(lettering), text, width);

        canvas_text(canvas, x, top + pitch / 2, lettering,
                    arena_format(&canvas->arena, "%.*s", (int)length, text));
        text += length + strspn(text + length, " ");
        top += pitch;
    }
    return top;
}

const char *pen_colour(size_t pen)
{
    return pens[pen].colour;
}

void canvas_mark(struct canvas *canvas, double x, double y, size_t pen)
{
    fprintf(canvas->file,
            "<path class=\"mark\" d=\"M%.1f %.1f%s\" fill=\"%s\" stroke=\"#fff\" stroke-width=\".6\"/>\n", x,
            y, pens[pen].shape, pens[pen].colour);
}

void canvas_sign(struct canvas *canvas, double x, double y, enum sign sign, const char *colour)
{
    static const struct {
        const char *class, *shape;
    } signs[] = {
        [SIGN_VIOLATED] = {"violated", "m-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0"},
        [SIGN_FAILED] = {"failed", "m-4-4l8 8m0-8l-8 8"},
        [SIGN_ABOVE] = {"above", "m-4 0l4-5l4 5m-4-5v10"},
        [SIGN_BOUND] = {"limit", "m-7 0h14"},
    };

    fprintf(canvas->file,
            "<path class=\"%s\" d=\"M%.1f %.1f%s\" stroke=\"%s\" stroke-width=\"1.8\" fill=\"none\"/>\n",
            signs[sign].class, x, y, signs[sign].shape, sign == SIGN_VIOLATED ? "#dc2626" : colour);
}

void canvas_stroke(struct canvas *canvas, enum stroke stroke, const char *colour, double x1, double y1,
                   double x2, double y2)
{
    static const char *const attributes[] = {
        [STROKE_GRID] = "class=\"grid\"",
        [STROKE_AXIS] = "class=\"axis\"",
        [STROKE_MEASURED] = "class=\"measured\" stroke-width=\"2.5\"",
        [STROKE_BOUND] = "class=\"bound\" stroke-width=\"1.2\" stroke-dasharray=\"6 4\"",
        [STROKE_SPREAD] = "class=\"spread\" stroke-width=\"8\" opacity=\".25\"",
    };

    fprintf(canvas->file, "<path %s d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\"", attributes[stroke], x1, y1, x2,
            y2, colour);
    /* Short strokes in a row would otherwise be all dash and no gap. */
    if (stroke == STROKE_BOUND)
        fprintf(canvas->file, " stroke-dashoffset=\"%.1f\"", x1);
    fputs("/>\n", canvas->file);
}
