#include "cli/run/outputs.h"

#include <stdlib.h>
#include <string.h>

#include "algorithms/storage/history.h"
#include "base/os/interrupt.h"
#include "base/os/watchdog.h"
#include "cli/options/paths.h"
#include "cli/run/time_limit.h"
#include "engine/run/result.h"
#include "engine/trace/header.h"
#include "history/formats/files.h"
#include "views/diagram/diagram.h"
#include "views/page/page.h"
#include "views/pictures/layout.h"
#include "views/report.h"
#include "views/terminal.h"

static const enum option file_options[] = {OPTION_TRACE, OPTION_HISTORY, OPTION_HTML,
                                           OPTION_SVG,   OPTION_DOT,     OPTION_DIAGRAM};

static struct draft *draft_at(struct outputs *outputs, size_t index)
{
    return (struct draft *[]){&outputs->trace, &outputs->history, &outputs->html,
                              &outputs->svg,   &outputs->dot,     &outputs->diagram}[index];
}

static bool parse_speed(const char *text, double *speed, struct failure *failure)
{
    return parse_real(text, speed, failure) &&
           ((*speed >= 1e-4 && *speed <= 1e6) || REFUSE(failure, "it must lie between 0.0001 and 1000000"));
}

static bool open_watch(struct outputs *outputs, struct failure *failure)
{
    const char *text = option_value(outputs->arguments, OPTION_SPEED);
    double speed = 0;

    if (text && !parse_speed(text, &speed, failure))
        return blame_option(OPTION_SPEED, text, failure);
    if (!option_value(outputs->arguments, OPTION_WATCH))
        return !text || REFUSE(failure, "--speed sets the pace of --watch; add that");
    outputs->watch = watch_create(wants_json(outputs->arguments) ? stderr : stdout, speed);
    return true;
}

bool outputs_open(struct outputs *outputs, const struct arguments *arguments, struct failure *failure)
{
    outputs->arguments = arguments;
    if (option_value(arguments, OPTION_BLANK) && !option_value(arguments, OPTION_DIAGRAM))
        return REFUSE(failure, "--blank takes the answers out of --diagram FILE; add that");
    if (!paths_check(arguments, failure))
        return false;
    for (size_t i = 0; i < COUNT_OF(file_options); i++) {
        const char *path = option_value(arguments, file_options[i]);

        if (path && !draft_open(draft_at(outputs, i), path, failure))
            return false;
    }
    return open_watch(outputs, failure);
}

static void on_pulse(void *context, const struct asynet_run *run)
{
    struct outputs *outputs = context;

    if (outputs->watch) {
        fflush(outputs->trace.file);
        watch_follow(outputs->watch, run->world.now_us);
    } else if (progress_is_due()) {
        progress_show("%s of the run · %s · %s in flight", show_duration(run->world.now_us).text,
                      show_count(run->world.step.number, "step").text,
                      show_number(run->world.in_flight).text);
    }
}

bool outputs_attach(struct outputs *outputs, struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;

    /* A replay learns its source only from the trace. */
    if (setup->source && !paths_check_input(outputs->arguments, setup->source, run->failure))
        return false;
    if ((outputs->svg.file || outputs->dot.file) && !layout_check_size(&setup->topology, run->failure))
        return false;
    if (outputs->diagram.file && !timeline_check_size(&setup->topology, run->failure))
        return false;
    if (outputs->history.file && !outputs->own_history && !outputs->history_is_streamed &&
        !storage_keeps_history(run))
        return REFUSE(run->failure,
                      "--history: %s has no clients that read and write; shared-memory and kv-store have",
                      setup->algorithm->name);
    if (!outputs->trace.file && (outputs_show_events(outputs) || outputs->watch) &&
        !draft_open(&outputs->trace, NULL, run->failure))
        return false;
    if (option_value(outputs->arguments, OPTION_JSON) && !option_value(outputs->arguments, OPTION_SUMMARY))
        world_measure_delays(&run->world);
    run->pulse = on_pulse;
    run->pulse_context = outputs;
    outputs->tracer.file = outputs->trace.file;
    if (outputs->trace.file)
        tracer_attach(&outputs->tracer, run);
    return !outputs->watch || (trace_reopen(&outputs->watch->trace, outputs->trace.file, run->failure) &&
                               watch_begin(outputs->watch, run->failure));
}

bool outputs_draw(struct outputs *outputs, const struct picture *picture, struct failure *failure)
{
    return (!outputs->svg.file || picture_write_svg(picture, outputs->svg.file, failure)) &&
           (!outputs->dot.file || picture_write_dot(picture, outputs->dot.file, failure));
}

static bool play_trace(struct outputs *outputs, struct trace *trace, struct scene *scene,
                       struct failure *failure)
{
    if (outputs->html.file)
        return page_write_run(trace, scene, outputs->html.file, failure);
    while (trace_next(trace, failure) && interrupt_check(failure)) {
        if (!trace->event)
            return true;
        scene_apply(scene, trace->event);
    }
    return false;
}

bool outputs_draw_trace(struct outputs *outputs, struct trace *trace, struct failure *failure)
{
    struct scene scene = {0};
    struct timeline timeline = {0};
    bool drawn = scene_init(&scene, trace, failure) &&
                 (!outputs->diagram.file || timeline_init(&timeline, &scene, trace, failure)) &&
                 play_trace(outputs, trace, &scene, failure);

    if (drawn && !scene.end)
        remark("%s is cut off at line %s; this shows the run up to there", trace->name,
               show_number(trace->line_number).text);
    drawn = drawn && outputs_draw(outputs, &scene.picture, failure);
    if (drawn && outputs->diagram.file)
        diagram_write(&timeline, option_value(outputs->arguments, OPTION_BLANK), outputs->diagram.file);
    timeline_free(&timeline);
    scene_free(&scene);
    return drawn;
}

static bool draw_run(struct outputs *outputs, const struct asynet_run *run, struct failure *failure)
{
    const struct setup *setup = run->world.setup;

    if (outputs_show_events(outputs)) {
        struct trace trace = {0};
        bool drawn = trace_reopen(&trace, outputs->trace.file, failure) &&
                     outputs_draw_trace(outputs, &trace, failure);

        trace_close(&trace);
        return drawn;
    }
    if (!outputs->svg.file && !outputs->dot.file)
        return true;

    json_t *states = json_array(), *looks = header_describe_looks(setup);
    json_t *end = tracer_describe_end(run);
    const struct conditions *conditions = world_conditions(&run->world);
    char *title = picture_title(setup->algorithm->name, setup->topology_name, &setup->topology);

    for (asynet_id node = 0; node < asynet_nodes(run); node++)
        json_array_append_new(states, result_describe_node(run, node));

    bool drawn =
        outputs_draw(outputs,
                     &(struct picture){&setup->topology, &conditions->links, title, states, setup->root,
                                       looks, conditions->sides, end, conditions->down_arcs},
                     failure);

    json_decref(states);
    json_decref(looks);
    json_decref(end);
    free(title);
    return drawn;
}

static void write_history(struct outputs *outputs, struct asynet_run *run)
{
    struct history history = {0};

    if (!outputs->own_history)
        storage_history(run, &history);
    history_write(outputs->own_history ? outputs->own_history : &history, outputs->history.file);
    history_free(&history);
}

bool outputs_commit(struct outputs *outputs, struct failure *failure)
{
    for (size_t i = 0; i < COUNT_OF(file_options); i++)
        if (!draft_commit(draft_at(outputs, i), failure))
            return false;
    return true;
}

static void keep_evidence(struct outputs *outputs, struct asynet_run *run)
{
    struct failure failure;

    draft_close(&outputs->history);
    if (!outputs->trace.file || !run->world.setup->source || !interrupt_check(&failure))
        return;
    watchdog_lift_limit();
    tracer_end(&outputs->tracer);
    if (!draw_run(outputs, run, &failure) || !outputs_commit(outputs, &failure))
        report_failure(&failure);
}

bool outputs_store(struct outputs *outputs, struct asynet_run *run)
{
    watchdog_enter("checking the run", false);
    if (!run->failed)
        run_conclude(run);
    if (run->failed) {
        keep_evidence(outputs, run);
        return false;
    }
    time_limit_cover_files(outputs->arguments);
    if (outputs->trace.file) {
        tracer_end(&outputs->tracer);
        fflush(outputs->trace.file);
    }
    if (outputs->history.file && !outputs->history_is_streamed)
        write_history(outputs, run);
    return (!outputs->watch || watch_play_out(outputs->watch, run->failure)) &&
           draw_run(outputs, run, run->failure) && interrupt_check(run->failure) &&
           outputs_commit(outputs, run->failure);
}

/* Every node and link can take long to write, and --timeout must not cut the JSON in two. */
static bool print_through_draft(const struct asynet_run *run)
{
    struct draft draft;

    if (!draft_open(&draft, "-", run->failure))
        return false;
    result_write(run, NULL, false, draft.file);
    watchdog_lift_limit();

    bool printed = draft_commit(&draft, run->failure);

    draft_close(&draft);
    return printed;
}

static bool print_result(const struct arguments *arguments, struct asynet_run *run, FILE *file)
{
    bool is_summary = option_value(arguments, OPTION_SUMMARY);

    if (wants_json(arguments) && !is_summary && file == stdout && option_value(arguments, OPTION_TIMEOUT))
        return print_through_draft(run);
    watchdog_lift_limit();
    if (wants_json(arguments))
        result_write(run, NULL, is_summary, file);
    else
        report_print(run, file);
    return true;
}

int outputs_finish(struct outputs *outputs, struct asynet_run *run)
{
    FILE *file = stdout;

    if (!outputs_store(outputs, run))
        return (int)run->failure->status;
    progress_clear();
    for (size_t i = 0; i < COUNT_OF(file_options); i++)
        if (draft_at(outputs, i)->path && strcmp(draft_at(outputs, i)->path, "-") == 0)
            file = stderr;
    if (!print_result(outputs->arguments, run, file))
        return (int)run->failure->status;
    return run_is_ok(run) ? STATUS_OK : STATUS_VIOLATED;
}

void outputs_close(struct outputs *outputs)
{
    for (size_t i = 0; i < COUNT_OF(file_options); i++)
        draft_close(draft_at(outputs, i));
    tracer_free(&outputs->tracer);
    watch_free(outputs->watch);
}
