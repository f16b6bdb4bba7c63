/* One frame of the live view. Links are drawn in Braille characters, which hold 2 by 4 dots each. */
#include <stdlib.h>
#include <sys/ioctl.h>
#include <wchar.h>

#include "base/json.h"
#include "base/numbers.h"
#include "base/text.h"
#include "views/terminal.h"
#include "views/watch/watch.h"

enum { BRAILLE = 0x2800, OTHER_LINES = WATCH_LOG_LINES + 4, TALLEST = 40, SIDE_COLUMNS = 6 };
enum { FEW = 20 }; /* nodes that have captions, links that have delays, and characters in either */

struct cell {
    wchar_t character; /* 0 for a blank */
    enum colour colour;
    bool is_label; /* so nothing may cover it */
};

struct canvas {
    int columns, rows;
    struct cell *cells;
    const struct layout_plan *plan;
    struct point low, scale; /* from the plan to dots */
};

static struct cell *cell_at(const struct canvas *canvas, int column, int row)
{
    static struct cell outside;

    return column >= 0 && column < canvas->columns && row >= 0 && row < canvas->rows
               ? &canvas->cells[row * canvas->columns + column]
               : &outside;
}

static struct point to_dots(const struct canvas *canvas, struct point point)
{
    return (struct point){2 * SIDE_COLUMNS + (point.x - canvas->low.x) * canvas->scale.x,
                          2 + (point.y - canvas->low.y) * canvas->scale.y};
}

static struct point along(const struct canvas *canvas, int32_t from, int32_t to, double share)
{
    struct point a = canvas->plan->points[from], b = canvas->plan->points[to];

    return to_dots(canvas, (struct point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)});
}

/* Without colour, a link of the tree still stands out: the others are dotted. */
static void draw_line(const struct canvas *canvas, int32_t from, int32_t to, bool in_tree)
{
    static const int bits[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    struct point a = along(canvas, from, to, 0), b = along(canvas, from, to, 1);
    int dots = 1 + (int)fmax(fabs(b.x - a.x), fabs(b.y - a.y));

    for (int i = 0; i <= dots; i += in_tree ? 1 : 4) {
        struct point dot = along(canvas, from, to, (double)i / dots);
        struct cell *cell = cell_at(canvas, (int)dot.x / 2, (int)dot.y / 4);

        *cell = (struct cell){cell->character | BRAILLE | bits[(int)dot.y % 4][(int)dot.x % 2],
                              in_tree ? CYAN : DIM};
    }
}

/* Only if it leaves a cell between itself and every other label in its row. */
static bool put_label(const struct canvas *canvas, struct point centre, const char *text, int room,
                      enum colour colour)
{
    wchar_t characters[TOPOLOGY_NAME_LIMIT + 1];
    int length = (int)mbstowcs(characters, text, COUNT_OF(characters)), count = (int)least(length, room);
    int first = (int)most(0, least((int)centre.x / 2 - count / 2, canvas->columns - count));
    int row = (int)centre.y / 4;

    for (int i = -1; i <= count; i++)
        if (cell_at(canvas, first + i, row)->is_label)
            return false;
    if (length > room)
        characters[room - 1] = L'…';
    for (int i = 0; i < count && row < canvas->rows && first + i < canvas->columns; i++)
        *cell_at(canvas, first + i, row) =
            (struct cell){wcwidth(characters[i]) == 1 ? characters[i] : L'?', colour, true};
    return true;
}

/* A node whose name has no room is a small ring. */
static void label_nodes(const struct canvas *canvas, const struct topology *topology,
                        const struct look *looks)
{
    static const enum colour colours[] = {[TONE_PLAIN] = PLAIN, [TONE_ACTIVE] = CYAN, [TONE_CHOSEN] = GREEN,
                                          [TONE_WRONG] = RED,   [TONE_DOWN] = DIM,    [TONE_PAUSED] = YELLOW};

    for (int32_t node = 0; node < topology->node_count; node++) {
        struct point place = along(canvas, node, node, 0);
        struct cell *cell = cell_at(canvas, (int)place.x / 2, (int)place.y / 4);
        bool is_down = looks[node].tone == TONE_DOWN;
        enum colour colour = colours[looks[node].tone];

        if (!put_label(canvas, place, is_down ? "✗" : NAME_OF(topology, node), 2 * SIDE_COLUMNS, colour) &&
            !cell->is_label)
            *cell = (struct cell){is_down ? L'✗' : L'∘', colour};
    }
    for (int32_t node = 0; topology->node_count <= FEW && node < topology->node_count; node++) {
        struct point place = along(canvas, node, node, 0);

        put_label(canvas, (struct point){place.x, place.y + 4}, looks[node].caption, FEW,
                  colours[looks[node].tone]);
    }
}

/* Places on a link, by turns before and beyond the wanted one, and ever further from it. */
static double share_near(double wanted, int attempt)
{
    return fmax(0, fmin(1, wanted + 0.02 * (attempt % 2 ? -attempt : attempt)));
}

static void label_link(const struct watch *watch, const struct canvas *canvas, struct link link)
{
    enum { ATTEMPTS = 12 };
    bool is_cut = picture_cuts(&watch->scene.picture, link);
    int32_t arc = topology_find_arc(&watch->scene.topology, link.a, link.b);
    struct shown label = show_duration(watch->scene.links.delay_us[arc]);

    if (picture_is_weighted(&watch->scene.picture))
        snprintf(label.text, sizeof label.text, "w=%.10g", topology_weight(&watch->scene.topology, arc));
    for (int i = 0; i < ATTEMPTS; i++)
        if (put_label(canvas, along(canvas, link.a, link.b, share_near(0.5, i)), is_cut ? "cut" : label.text,
                      FEW, is_cut ? RED : DIM))
            return;
}

/* It steps aside for a label. */
static void draw_flight(const struct watch *watch, const struct canvas *canvas, const struct flight *flight)
{
    enum { ATTEMPTS = 50 };
    int32_t arc = topology_find_arc(&watch->scene.topology, flight->from, flight->to);
    double share = fmin(1, (double)most(0, watch->now_us - flight->sent_us) /
                               (double)most(arc < 0 ? 0 : watch->scene.links.delay_us[arc], 1));

    for (int i = 0; i < ATTEMPTS; i++) {
        struct point dot = along(canvas, flight->from, flight->to, share_near(0.1 + 0.8 * share, i));
        struct cell *cell = cell_at(canvas, (int)dot.x / 2, (int)dot.y / 4);

        if (!cell->is_label) {
            *cell = (struct cell){L'●', YELLOW};
            return;
        }
    }
}

static void draw_graph(const struct watch *watch, const struct canvas *canvas)
{
    const struct topology *topology = &watch->scene.topology;
    struct look *looks = picture_looks(&watch->scene.picture);

    for (int in_tree = 0; in_tree < 2; in_tree++)
        for (size_t i = 0; i < topology->links.count; i++) {
            struct link link = topology->links.at[i];

            if (in_tree == (looks[link.a].parent == link.b || looks[link.b].parent == link.a ||
                            picture_has_branch(&watch->scene.picture, link)) &&
                !picture_cuts(&watch->scene.picture, link))
                draw_line(canvas, link.a, link.b, in_tree);
        }
    label_nodes(canvas, topology, looks);
    for (size_t i = 0; topology->links.count <= FEW && i < topology->links.count; i++)
        label_link(watch, canvas, topology->links.at[i]);
    for (size_t i = 0; i < watch->flights.count; i++)
        draw_flight(watch, canvas, &watch->flights.at[i]);
    free(looks);
}

static void fit(struct canvas *canvas, int32_t nodes)
{
    struct point low = canvas->plan->points[0], high = low;

    for (int32_t node = 0; node < nodes; node++) {
        low = (struct point){fmin(low.x, canvas->plan->points[node].x),
                             fmin(low.y, canvas->plan->points[node].y)};
        high = (struct point){fmax(high.x, canvas->plan->points[node].x),
                              fmax(high.y, canvas->plan->points[node].y)};
    }

    double across = 2 * (canvas->columns - 2 * SIDE_COLUMNS - 2) / fmax(high.x - low.x, 1);
    double down = fmin(4 * (canvas->rows - 2) / fmax(high.y - low.y, 1), fmin(across, 0.4));

    canvas->low = low;
    canvas->scale = (struct point){fmin(across, 2 * down), down};
    canvas->rows = (int)((high.y - low.y) * down + 2) / 4 + 2;
}

static void print_canvas(const struct canvas *canvas, FILE *file)
{
    bool coloured = wants_colour(file);

    for (int row = 0; row < canvas->rows; row++) {
        enum colour colour = PLAIN;

        for (int column = 0; column < canvas->columns; column++) {
            const struct cell *cell = cell_at(canvas, column, row);

            if (coloured && cell->character && cell->colour != colour)
                fprintf(file, "\033[0;%dm", colour = cell->colour);
            fprintf(file, "%lc", (wint_t)(cell->character ? cell->character : L' '));
        }
        fputs(coloured ? "\033[0m\033[K\n" : "\033[K\n", file);
    }
}

/* A line that wrapped would spoil the count of lines to go back. */
static void print_line(const struct watch *watch, enum colour colour, int columns, const char *text)
{
    const char *end = text;
    wchar_t character;

    for (int size; (size = mbtowc(&character, end, MB_CUR_MAX)) > 0 && character != L'\n' &&
                   (columns -= (int)most(1, wcwidth(character))) >= 0;)
        end += size;
    print(watch->file, colour, "%.*s", (int)(end - text), text);
    fputs("\033[K\n", watch->file);
}

void watch_draw(struct watch *watch)
{
    struct winsize size = {0};
    char status[512];

    if (ioctl(fileno(watch->file), TIOCGWINSZ, &size) < 0 || !size.ws_col)
        size = (struct winsize){24, 80};

    struct canvas canvas = {size.ws_col - 1, (int)least(size.ws_row - OTHER_LINES, TALLEST),
                            .plan = &watch->plan};
    bool drawn = watch->plan.points && canvas.rows >= 4 && canvas.columns >= 4 * SIDE_COLUMNS;

    if (watch->lines_drawn)
        fprintf(watch->file, "\r\033[%dA", watch->lines_drawn);
    print_line(watch, BOLD, canvas.columns, watch->scene.title);
    snprintf(status, sizeof status, "%9s · %s sent · %s in flight · %s lost · %s retransmitted",
             show_duration(watch->now_us).text, show_number(watch->sent).text,
             show_number(most(0, watch->sent - watch->delivered - watch->lost)).text,
             show_number(watch->lost).text, show_number(watch->retransmissions).text);
    print_line(watch, PLAIN, canvas.columns, status);
    if (drawn) {
        fit(&canvas, watch->scene.topology.node_count);
        canvas.cells = allocate((size_t)canvas.columns * (size_t)canvas.rows, sizeof *canvas.cells);
        draw_graph(watch, &canvas);
        print_canvas(&canvas, watch->file);
        free(canvas.cells);
    }
    for (int i = 0; i < WATCH_LOG_LINES; i++)
        print_line(watch, DIM, canvas.columns, watch->log[i] ? watch->log[i] : "");
    fputs("\033[J", watch->file);
    watch->lines_drawn = 2 + (drawn ? canvas.rows : 0) + WATCH_LOG_LINES;
}
