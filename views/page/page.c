#include "views/page/page.h"

#include <stdlib.h>

#include "base/embed.h"
#include "base/json.h"
#include "base/numbers.h"
#include "base/os/interrupt.h"
#include "base/text.h"
#include "engine/values/value_json.h"
#include "views/pictures/layout.h"
#include "views/terminal.h"

EMBED(base_style, "views/page/base.css");
EMBED(run_style, "views/page/run.css");
EMBED(run_markup, "views/page/run.html");
EMBED(history_style, "views/page/history.css");
EMBED(studio_style, "views/studio/studio.css");
EMBED(studio_markup, "views/studio/studio.html");
/* The build bundles these from the modules of the same names. */
EMBED(run_script, "bundles/run.js");
EMBED(history_script, "bundles/history.js");
EMBED(studio_script, "bundles/studio.js");

/* In JSON, < occurs only in strings, where an escape keeps it from ending the script. */
static void write_data(const char *before, const json_t *json, FILE *file)
{
    char *text = json_spell_exactly(json ? json : json_null(), 0);

    fputs(before, file);
    for (const char *byte = text; *byte; byte++)
        if (*byte == '<')
            fputs("\\u003c", file);
        else
            putc_unlocked(*byte, file);
    free(text);
}

static void begin_page(const char *title, const char *style, const char *markup, FILE *file)
{
    struct arena arena = {0};

    fprintf(
        file,
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>%s</title>\n<style>\n%s%s</style>\n%s<script type=\"application/json\" id=\"data\">",
        text_markup(&arena, title), base_style, style, markup);
    arena_free(&arena);
}

static void end_page(const char *script, FILE *file)
{
    fprintf(file, "</script>\n<script>\n%s</script>\n</html>\n", script);
}

static json_t *describe_layout(const struct topology *topology, const struct layout_plan *plan)
{
    json_t *points = json_array(), *bends = json_array();

    for (int32_t node = 0; node < topology->node_count; node++)
        json_array_append_new(points,
                              json_pack("[ii]", (int)plan->points[node].x, (int)plan->points[node].y));
    for (size_t i = 0; i < topology->links.count; i++) {
        struct point bend = layout_bend(plan, topology, topology->links.at[i]);

        json_array_append_new(bends, json_pack("[ii]", (int)bend.x, (int)bend.y));
    }
    return json_pack("{sf sf sf sb so so}", "width", plan->width, "height", plan->height, "radius",
                     plan->radius, "namesInside", plan->names_inside, "points", points, "bends", bends);
}

/* Returns how many were left out, or -1. */
static int64_t write_events(struct trace *trace, struct scene *scene, int64_t limit, FILE *file,
                            struct failure *failure)
{
    int64_t count = 0;

    fputs(",\n\"events\":[", file);
    for (;;) {
        if (!trace_next(trace, failure) || !interrupt_check(failure))
            return -1;
        if (!trace->event)
            break;
        scene_apply(scene, trace->event);
        if (trace->event != scene->end && count++ < limit)
            write_data(count > 1 ? ",\n" : "", trace->event, file);
        if (count % 4096 == 0 && progress_is_due())
            progress_show("reading the trace: %s", show_count(count, "event").text);
    }
    fputs("]", file);
    return most(0, count - limit);
}

bool page_write_data(struct trace *trace, struct scene *scene, bool with_layout, FILE *file,
                     struct failure *failure)
{
    struct layout_plan plan = {0};
    bool drawn = layout_check_size(&scene->topology, &(struct failure){0});

    if (drawn && with_layout && !layout_plan(&plan, &scene->topology, failure)) {
        free(plan.points);
        return false;
    }

    json_t *header = json_copy(trace->header),
           *layout = drawn && with_layout ? describe_layout(&scene->topology, &plan) : NULL;

    json_object_set(header, "looks", scene->looks);
    for (int i = 0; !drawn && i < 2; i++)
        json_object_set_new(header, i ? "links" : "nodes", json_array());
    json_object_set_new(header, "title", text_to_json(scene->title));
    write_data("{\"header\":", header, file);
    write_data(",\n\"layout\":", layout, file);

    int64_t omitted = write_events(trace, scene, drawn ? PAGE_EVENT_LIMIT : 0, file, failure);

    write_data(",\n\"end\":", scene->end, file);
    write_data(",\n\"finalStates\":", omitted > 0 && drawn ? scene->states : NULL, file);
    fprintf(file, ",\n\"omitted\":%lld,\"nodeLimit\":%d,\"linkLimit\":%d}", (long long)omitted,
            LAYOUT_NODE_LIMIT, LAYOUT_LINK_LIMIT);
    if (omitted > 0)
        remark("the page sums up %s that it does not play; its limits are %s events, %s nodes and %s links",
               show_count(omitted, "event").text, show_number(PAGE_EVENT_LIMIT).text,
               show_number(LAYOUT_NODE_LIMIT).text, show_number(LAYOUT_LINK_LIMIT).text);
    json_decref(header);
    json_decref(layout);
    free(plan.points);
    return omitted >= 0;
}

bool page_write_run(struct trace *trace, struct scene *scene, FILE *file, struct failure *failure)
{
    begin_page(scene->title, run_style, run_markup, file);

    bool written = page_write_data(trace, scene, true, file, failure);

    end_page(run_script, file);
    return written;
}

void page_write_studio(FILE *file)
{
    struct arena arena = {0};

    begin_page("asynet studio", arena_format(&arena, "%s%s", run_style, studio_style),
               arena_format(&arena, "%s%s", studio_markup, run_markup), file);
    end_page(studio_script, file);
    arena_free(&arena);
}

void page_write_histories(const json_t *histories, FILE *file)
{
    begin_page("asynet check", history_style, "<main id=\"histories\"></main>\n", file);
    write_data("", histories, file);
    end_page(history_script, file);
}
