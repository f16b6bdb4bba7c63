/* How much room a text takes. An SVG file cannot ask, so figures name fonts whose widths are the same, and
 * known. */
#ifndef VIEWS_FIGURE_FONT_H
#define VIEWS_FIGURE_FONT_H

#include "base/memory.h"
#include "views/figure/geometry.h"

#define FONT_FAMILY "Arial, Helvetica, 'Liberation Sans', sans-serif"
#define FONT_ASCENT 0.94 /* of the size: from the top of a line to its baseline */
#define FONT_LINE 1.2    /* of the size: the height of a line */

struct font {
    double size;
    const char *colour;
    bool bold;
};

/* Rather too much than too little. */
double font_width(struct font font, const char *text);
struct point font_extent(struct font font, const char *text);
/* The length in bytes of the first line, if the text is wrapped to this width. */
size_t font_wrap(struct font font, const char *text, double width);

/* Past so many characters, it ends in "…". */
const char *font_shorten(struct arena *arena, const char *text, int characters);
/* Control characters, and those that set the direction of writing, become U+FFFD. Words that are written from
 * the right no longer take their neighbours with them. */
const char *font_tame(struct arena *arena, const char *text);

#endif
