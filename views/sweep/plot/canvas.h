/* Text and marks in SVG, with attributes and no style sheet, as programs for slides read those best. */
#ifndef VIEWS_SWEEP_PLOT_CANVAS_H
#define VIEWS_SWEEP_PLOT_CANVAS_H

#include <stdio.h>

#include "base/memory.h"

enum { TEXT_HEIGHT = 18, PENS = 8, MARK_WIDTH = 9, SLANT_DEGREES = 50 };

/* `file` takes the inside of the picture, as its size is known only at the end. */
struct canvas {
    FILE *file;
    struct arena arena;
};

enum lettering { FLUSH_LEFT, CENTRED, FLUSH_RIGHT, SLANTED, TITLE, HEADING };

void canvas_write(FILE *file, double width, double height, const char *inside);

/* Without the joint, if either is empty. */
const char *canvas_join(struct arena *arena, const char *first, const char *joint, const char *second);
double canvas_text_width(const char *text, enum lettering lettering);
/* `y` is the middle of the letters. Slanted text ends at the point. */
void canvas_text(struct canvas *canvas, double x, double y, enum lettering lettering, const char *text);
/* Breaks the text into lines of at most this width, from `top` down. Returns where they end. */
double canvas_paragraph(struct canvas *canvas, double x, double top, double width, enum lettering lettering,
                        const char *text);

/* Each pen has a colour, and for print in grey a mark of its own shape. */
const char *pen_colour(size_t pen);
void canvas_mark(struct canvas *canvas, double x, double y, size_t pen);

enum sign { SIGN_VIOLATED, SIGN_FAILED, SIGN_ABOVE, SIGN_BOUND };

/* The colour of a violation is always red, which no pen has. */
void canvas_sign(struct canvas *canvas, double x, double y, enum sign sign, const char *colour);

enum stroke { STROKE_GRID, STROKE_AXIS, STROKE_MEASURED, STROKE_BOUND, STROKE_SPREAD };

void canvas_stroke(struct canvas *canvas, enum stroke stroke, const char *colour, double x1, double y1,
                   double x2, double y2);

#endif
