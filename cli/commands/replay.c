#include "drivers/replay/replay.h"
#include "cli/run/time_limit.h"

#include "base/json.h"
#include "cli/commands.h"
#include "cli/plugin/plugin.h"
#include "cli/run/configure.h"
#include "cli/run/outputs.h"
#include "cli/run/problems.h"
#include "drivers/python/python.h"
#include "engine/node/program.h"
#include "engine/trace/header.h"
#include "views/terminal.h"

static const struct asynet_algorithm *recorded_algorithm(const struct arguments *arguments,
                                                         const struct trace *trace, struct failure *failure)
{
    const char *source = text_at(trace->header, "source");

    if (is_hosted_source(source)) {
        failure_set(
            failure, STATUS_BAD_INPUT,
            "%s is of a hosted program, which is not deterministic and so cannot be replayed; `asynet view` shows it",
            trace->name);
        return NULL;
    }
    if (arguments->words.count > 1)
        return find_algorithm(arguments->words.at[1], failure);
    if (*source)
        return plugin_load(source, failure);
    return find_algorithm(
        strpbrk(text_at(trace->header, "algorithm"), "./") ? "" : text_at(trace->header, "algorithm"),
        failure);
}

static bool prepare(const struct arguments *arguments, struct trace *trace, struct setup *setup,
                    struct failure *failure)
{
    const struct asynet_algorithm *algorithm;

    if (arguments->words.count < 1 || arguments->words.count > 2)
        return REFUSE(failure, "name one trace, as `asynet run … --trace FILE` records");
    if (!trace_open(trace, arguments->words.at[0], arguments->words.at[0], failure) ||
        !(algorithm = recorded_algorithm(arguments, trace, failure)))
        return false;
    if (!time_limit_begin(setup, algorithm, arguments, failure))
        return false;
    plugin_prepare_setup(setup, algorithm);
    if (json_object_get(trace->header, "checks") &&
        !plugin_add_checks(setup, text_at(trace->header, "checks"), failure))
        return WITHIN(failure, "%s was recorded with --checks", trace->name);
    return (header_read_setup(trace->header, algorithm, standard_problems, setup, failure) ||
            WITHIN(failure, "%s:1", trace->name)) &&
           option_duration(arguments, OPTION_TIMEOUT, &setup->timeout_us, failure);
}

static const char *verdict_on(const struct asynet_run *run, const char *property)
{
    for (size_t i = 0; i < run->verdicts.count; i++)
        if (run->verdicts.at[i].outcome != INAPPLICABLE &&
            strcmp(run->verdicts.at[i].property.name, property) == 0)
            return outcome_names[run->verdicts.at[i].outcome];
    return "not checked";
}

/* The events were the same, so it is the checks that differ. */
static void compare_verdicts(const struct asynet_run *run, const struct trace *trace)
{
    size_t i;
    json_t *property;

    json_array_foreach (json_object_get(json_object_get(trace->event, "result"), "properties"), i, property) {
        const char *name = text_at(property, "name");

        if (!text_is(property, "verdict", verdict_on(run, name)))
            remark("the verdict on %s was \"%s\" in %s, and is now \"%s\"; the checks have changed", name,
                   text_at(property, "verdict"), trace->name, verdict_on(run, name));
    }
}

int command_replay(const struct arguments *arguments, struct failure *failure)
{
    struct trace trace = {0};
    struct setup setup = {0};
    struct asynet_run run = {0};
    struct outputs outputs = {0};
    bool ready = outputs_open(&outputs, arguments, failure) && prepare(arguments, &trace, &setup, failure) &&
                 run_init(&run, &setup, failure) && outputs_attach(&outputs, &run);

    python_run_alone(&run);
    if (ready)
        time_limit_follow(&run);
    if (ready && !outputs.tracer.run)
        tracer_attach(&outputs.tracer, &run);
    if (ready && setup.net != NET_SIM)
        world_measure_delays(&run.world);
    if (ready && replay(&run, &trace, &outputs.tracer) && !text_is(trace.event, "event", "end"))
        remark("%s %s at line %s; this is the run up to there", trace.name,
               trace.event ? "ends in a timeout, or a failure that did not come again," : "is cut off",
               show_number(trace.line_number).text);

    int status = ready ? outputs_finish(&outputs, &run) : (int)failure->status;

    if (status <= STATUS_VIOLATED)
        compare_verdicts(&run, &trace);
    outputs_close(&outputs);
    run_free(&run);
    setup_free(&setup);
    trace_close(&trace);
    return status;
}
