#include <stdlib.h>

#include "base/json.h"
#include "cli/run/configure.h"
#include "cli/run/drive.h"
#include "cli/studio/answers/kinds.h"
#include "cli/studio/answers/recording.h"
#include "engine/run/result.h"
#include "views/report.h"

enum { FRAME_US = 33000 };

/* It starts as zeros. */
struct trial {
    struct setup setup;
    struct asynet_run run;
};

static bool prepare(struct trial *trial, const struct reply *reply, struct failure *failure)
{
    struct arguments arguments = reply_limit_time(reply, NEVER);

    if (reply->request->kind != REQUEST_REAL)
        PUSH(arguments.options, (struct argument){OPTION_NET, "sim"});

    bool ready = configure_run(&trial->setup, reply->algorithm, &arguments, failure) &&
                 drive_prepare(&trial->run, &trial->setup, failure);

    arguments_free(&arguments);
    return ready;
}

static void add_report(struct reply *reply, const struct asynet_run *run)
{
    struct capture capture;

    report_print(run, capture_begin(&capture));
    reply_add(reply, "report", capture_end(&capture));
}

bool answer_run(struct reply *reply)
{
    struct trial trial = {0};
    struct recording recording = {0};

    if (!prepare(&trial, reply, &reply->failure) || !recording_begin(&recording, &trial.run))
        return false;
    drive(&trial.run);
    if (recording_end(&recording) && reply->request->kind != REQUEST_PAGE)
        add_report(reply, &trial.run);
    reply->status = status_of(&trial.run);
    return add_recording(reply, &recording);
}

struct feed {
    struct reply *reply;
    struct recording recording;
    int64_t due_us;
};

static void send_frame(struct feed *feed, const struct asynet_run *run)
{
    reply_add(feed->reply, "t", milliseconds_to_json(run->world.now_us));
    reply_add(feed->reply, "events", json_incref(feed->recording.unsent));
    reply_write(feed->reply);
    json_array_clear(feed->recording.unsent);
    feed->due_us = monotonic_us() + FRAME_US;
}

static void send_frame_if_due(void *context, const struct asynet_run *run)
{
    struct feed *feed = context;

    if (monotonic_us() >= feed->due_us)
        send_frame(feed, run);
}

static json_t *describe_end(const struct asynet_run *run)
{
    json_t *end = json_pack("{so ss}", "t", milliseconds_to_json(run->world.now_us), "event",
                            run->failed ? "failure" : "end");

    json_object_update_new(end, tracer_describe_end(run));
    return end;
}

bool answer_real(struct reply *reply)
{
    struct trial trial = {0};
    struct asynet_run *run = &trial.run;
    struct feed feed = {reply, {.unsent = json_array()}};

    if (!prepare(&trial, reply, &reply->failure) || !recording_begin(&feed.recording, run) ||
        !add_data(reply, "data", feed.recording.draft.file, &reply->failure))
        return false;
    reply_add_context(reply);
    reply_write(reply);
    world_measure_delays(&run->world);
    run->pulse = send_frame_if_due;
    run->pulse_context = &feed;
    drive(run);

    bool well = recording_end(&feed.recording);

    send_frame(&feed, run);
    reply_add(reply, "end", describe_end(run));
    if (!well)
        return false;
    reply_add(reply, "outcome", describe_outcome(run));
    reply_add(reply, "links", result_describe_links(run));
    add_report(reply, run);
    reply->status = status_of(run);
    return true;
}

/* These runs have no trace, but each step would be an event of it. */
static void limit_steps(void *context, const struct asynet_run *run)
{
    if (run->world.step.number > STUDIO_EVENTS && !run->failed)
        fail_at_event_limit(context);
}

static json_t *try_arguments(const struct reply *reply)
{
    struct trial trial = {0};
    struct asynet_run *run = &trial.run;
    struct failure failure = {0};
    bool ready = prepare(&trial, reply, &failure);

    run->pulse = limit_steps;
    run->pulse_context = run;
    if (ready && drive(run))
        run_conclude(run);

    bool well = ready && !run->failed;
    json_t *entry = well ? describe_outcome(run) : json_pack("{so}", "error", text_to_json(failure.text));

    json_object_set_new(entry, "status", json_integer(well ? status_of(run) : failure.status));
    run_free(run);
    setup_free(&trial.setup);
    return entry;
}

static json_t *try_value(const struct reply *reply, json_t *value)
{
    struct request *request = reply->request;
    char *link = format_text("%s:%s=%s%s", text_at(request->json, "link"), text_at(request->json, "setting"),
                             text_of(value), flag_at(request->json, "oneway") ? ",oneway" : "");

    PUSH(request->arguments.options, (struct argument){OPTION_LINK, link});

    char *command = request_spell(request, &request->arguments, NULL);
    json_t *entry = json_pack("{sO so}", "value", value, "command", text_to_json(command));

    json_object_update_new(entry, try_arguments(reply));
    request->arguments.options.count--;
    free(command);
    free(link);
    return entry;
}

bool answer_outcomes(struct reply *reply)
{
    const json_t *json = reply->request->json, *values = json_object_get(json, "values");
    bool is_whole = *text_at(json, "link") && *text_at(json, "setting") && json_is_array(values);
    size_t i;
    json_t *value;

    json_array_foreach (values, i, value)
        is_whole &= json_is_string(value);
    if (!is_whole)
        return REFUSE(&reply->failure,
                      "`outcomes` needs a `link`, a `setting`, and a list of texts as `values`");
    if (json_array_size(values) > STUDIO_VALUES)
        return REFUSE(&reply->failure, "that is %zu values, and the studio takes %d", json_array_size(values),
                      STUDIO_VALUES);

    json_t *outcomes = json_array();

    json_array_foreach (values, i, value)
        json_array_append_new(outcomes, try_value(reply, value));
    reply_add(reply, "outcomes", outcomes);
    return true;
}
