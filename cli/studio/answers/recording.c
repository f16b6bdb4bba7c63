#include "cli/studio/answers/recording.h"

#include "base/json.h"
#include "engine/run/result.h"
#include "engine/values/looks.h"
#include "views/page/page.h"

enum { EVENTS_PER_WEIGHING = 64 };

static void fail_at_limit(struct asynet_run *run, const char *limit)
{
    run->failed =
        !FAIL(run->failure,
              "at %s, the run passed the studio's limit of %s; plan a stop with --until, or run the "
              "command in a shell",
              show_duration(run->world.now_us).text, limit);
}

void fail_at_event_limit(struct asynet_run *run)
{
    fail_at_limit(run, show_count(STUDIO_EVENTS, "event").text);
}

/* The step in hand goes on after a limit, but is no longer traced. */
static void inspect(void *context, const json_t *event)
{
    struct recording *recording = context;
    struct tracer *tracer = &recording->tracer;
    bool is_long = ++recording->events > STUDIO_EVENTS;
    bool is_heavy =
        recording->events % EVENTS_PER_WEIGHING == 0 && ftell(tracer->file) >> 20 >= STUDIO_TRACE_MIB;

    if (!is_long && !is_heavy) {
        if (recording->unsent)
            json_array_append(recording->unsent, (json_t *)event);
        return;
    }
    tracer->file = NULL;
    tracer->inspect = NULL;
    if (tracer->run->failed)
        return;
    if (is_long)
        fail_at_event_limit(tracer->run);
    else
        fail_at_limit(tracer->run, asynet_text(tracer->run, "%d MiB of trace", STUDIO_TRACE_MIB));
}

bool recording_begin(struct recording *recording, struct asynet_run *run)
{
    if (!draft_open(&recording->draft, NULL, run->failure))
        return false;
    recording->tracer = (struct tracer){recording->draft.file, inspect, recording};
    tracer_attach(&recording->tracer, run);
    return true;
}

bool recording_end(struct recording *recording)
{
    struct asynet_run *run = recording->tracer.run;

    if (!run->failed)
        run_conclude(run);
    recording->tracer.file = recording->draft.file;
    recording->events = 0; /* the last states are always written */
    tracer_end(&recording->tracer);
    return !run->failed;
}

bool add_data(struct reply *reply, const char *name, FILE *file, struct failure *failure)
{
    bool with_layout = !json_is_false(json_object_get(reply->request->json, "layout"));
    struct trace trace = {0};
    struct scene scene = {0};
    struct capture capture;

    if (!trace_reopen(&trace, file, failure) || !scene_init(&scene, &trace, failure) ||
        !page_write_data(&trace, &scene, with_layout, capture_begin(&capture), failure))
        return false;
    if (fclose(capture.file) != 0 || !capture.text)
        out_of_memory();
    reply->data_name = name;
    reply->data = capture.text;
    reply->has_shown = true;
    return true;
}

static bool add_page(struct reply *reply, FILE *file, struct failure *failure)
{
    struct trace trace = {0};
    struct scene scene = {0};
    struct capture capture;

    if (!trace_reopen(&trace, file, failure) || !scene_init(&scene, &trace, failure) ||
        !page_write_run(&trace, &scene, capture_begin(&capture), failure))
        return false;
    reply_add(reply, "html", capture_end(&capture));
    reply->has_shown = true;
    return true;
}

bool add_recording(struct reply *reply, struct recording *recording)
{
    const struct asynet_run *run = recording->tracer.run;

    if (reply->request->kind == REQUEST_PAGE)
        return add_page(reply, recording->draft.file, &reply->failure) && !run->failed;
    if (!run->failed)
        reply_add(reply, "outcome", describe_outcome(run));
    return add_data(reply, "data", recording->draft.file, &reply->failure) && !run->failed;
}

/* The fields that show, as the keys of an object. */
static json_t *list_shown_fields(const struct asynet_algorithm *algorithm)
{
    json_t *looks = looks_to_json(algorithm->state), *names = json_pack("{sn sn}", "crashed", "paused"),
           *look, *entry;
    const char *key;
    size_t i;

    json_object_foreach (looks, key, look) {
        if (json_is_string(look))
            json_object_set_new(names, text_of(look), json_null());
        json_array_foreach (look, i, entry)
            json_object_set_new(names, text_at(entry, "field"), json_null());
    }
    json_decref(looks);
    return names;
}

static json_t *describe_nodes(const struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;
    json_t *names = list_shown_fields(setup->algorithm), *nodes = json_object(), *unused;
    const char *name;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        json_t *state = result_describe_node(run, id), *shown = json_object();

        json_object_foreach (names, name, unused)
            json_object_set(shown, name, json_object_get(state, name));
        json_object_set_new(nodes, NAME_OF(&setup->topology, id), shown);
        json_decref(state);
    }
    json_decref(names);
    return nodes;
}

json_t *describe_outcome(const struct asynet_run *run)
{
    json_t *summary = result_summary(run), *verdicts = json_object(), *property;
    size_t i;

    json_array_foreach (json_object_get(summary, "properties"), i, property)
        json_object_set(verdicts, text_at(property, "name"), json_object_get(property, "verdict"));
    json_decref(summary);
    return json_pack("{sI sO so so}", "messages", (json_int_t)asynet_sent(run), "facts", run->facts,
                     "verdicts", verdicts, "nodes", describe_nodes(run));
}
