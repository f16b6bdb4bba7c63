#include "cli/studio/jobs.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/numbers.h"
#include "base/os/processes.h"
#include "cli/studio/answers/answers.h"
#include "engine/values/value_json.h"

#define CHANGES_US (25 * SECOND)

/* A run that times out has so long to say where it was, and a search to shrink what it found. */
static const int64_t grace_us[PACES] = {2 * SECOND, 10 * SECOND};

static void append_line(struct job *job, const char *line)
{
    size_t length = strlen(line);

    if (job->begin == job->end)
        job->begin = job->end = 0;
    if (job->end + length + 1 > job->capacity)
        job->bytes = reallocate(job->bytes, job->capacity = 2 * job->end + length + 1, 1);
    *(char *)mempcpy(job->bytes + job->end, line, length) = '\n';
    job->end += length + 1;
}

size_t job_take(struct job *job, char *bytes, size_t room)
{
    size_t size = (size_t)least((int64_t)room, (int64_t)(job->end - job->begin));

    if (size)
        memcpy(bytes, job->bytes + job->begin, size);
    job->begin += size;
    return size;
}

static void finish(struct job *job)
{
    child_free(&job->child);
    free(job->incoming.bytes);
    job->incoming = (struct lines){0};
    job->is_done = true;
}

/* In place of the child. It takes the reference. */
static void finish_with(struct job *job, enum status status, json_t *members)
{
    char *remarks = job->child.remarks ? remarks_read(job->child.remarks) : NULL;
    json_t *last = json_pack("{si so so}", "status", status, "command",
                             text_to_json(job->request.command ? job->request.command : ""), "remarks",
                             text_to_json(remarks ? remarks : ""));

    json_object_update_new(last, members);

    char *line = json_dumps(last, JSON_STYLE);

    append_line(job, line);
    finish(job);
    json_decref(last);
    free(remarks);
    free(line);
}

static void fail(struct job *job, const struct failure *failure)
{
    finish_with(job, failure->status, json_pack("{so}", "error", text_to_json(failure->text)));
}

static bool is_waiting(const struct job *job)
{
    return !job->is_done && !job->child.id && job->request.kind != REQUEST_CHANGES;
}

static int count_at_pace(const struct jobs *jobs, enum pace pace, bool (*holds)(const struct job *job))
{
    int count = 0;

    for (size_t i = 0; i < jobs->list.count; i++)
        count += holds(jobs->list.at[i]) && request_pace(&jobs->list.at[i]->request) == pace;
    return count;
}

static bool share_a_lane(const json_t *a, const json_t *b)
{
    return *text_at(a, "client") && *text_at(a, "lane") && text_is(b, "client", text_at(a, "client")) &&
           text_is(b, "lane", text_at(a, "lane"));
}

/* Requests come on several connections, so the one that arrives last need not be the newest. */
static void cancel_older(struct jobs *jobs, struct job *arrived)
{
    for (size_t i = 0; i < jobs->list.count && !arrived->is_done; i++) {
        struct job *rival = jobs->list.at[i];
        const json_t *ours = arrived->request.json, *theirs = rival->request.json;

        if (!rival->is_done && share_a_lane(ours, theirs))
            finish_with(integer_at(ours, "serial") < integer_at(theirs, "serial") ? arrived : rival,
                        STATUS_FAILED,
                        json_pack("{ss sb}", "error", "a newer request took its place", "cancelled", true));
    }
}

/* What the server holds, each run inherits, and has that much less memory. */
static bool has_room(const struct jobs *jobs, const struct request *request)
{
    size_t held = 0;

    for (size_t i = 0; i < jobs->list.count; i++)
        held += jobs->list.at[i]->request_bytes + jobs->list.at[i]->end;
    return held >> 20 < STUDIO_HELD_MIB &&
           (request->kind == REQUEST_CHANGES ||
            count_at_pace(jobs, request_pace(request), is_waiting) < STUDIO_QUEUE);
}

struct job *jobs_add(struct jobs *jobs, enum request_kind kind, json_t *json, size_t bytes)
{
    struct job *job = allocate(1, sizeof *job);
    struct failure failure;

    *job = (struct job){
        {kind, json}, bytes, .deadline_us = kind == REQUEST_CHANGES ? monotonic_us() + CHANGES_US : NEVER};
    cancel_older(jobs, job);
    if (!has_room(jobs, &job->request)) {
        jobs_remove(jobs, job);
        return NULL;
    }
    PUSH(jobs->list, job);
    files_look(&jobs->studio->files);
    if (!job->is_done && !request_read(&job->request, jobs->studio, &failure))
        fail(job, &failure);
    return job;
}

void jobs_remove(struct jobs *jobs, struct job *job)
{
    size_t kept = 0;

    for (size_t i = 0; i < jobs->list.count; i++)
        if (jobs->list.at[i] != job)
            jobs->list.at[kept++] = jobs->list.at[i];
    jobs->list.count = kept;
    finish(job);
    request_free(&job->request);
    free(job->bytes);
    free(job);
}

void jobs_watch(const struct jobs *jobs, poll_list *list)
{
    for (size_t i = 0; i < jobs->list.count; i++)
        child_watch(&jobs->list.at[i]->child, list);
}

static void explain_death(struct child *child, struct failure *failure)
{
    int status = child_await(child);
    char *remarks = remarks_read(child->remarks);

    if (strstr(remarks, OUT_OF_MEMORY))
        failure_set(failure, STATUS_FAILED,
                    "the run passed the studio's limit of %s MiB of memory; run the command in a shell",
                    show_number(STUDIO_MEMORY_MIB).text);
    else
        failure_set(failure, STATUS_FAILED, "the run's process %s", process_fate(status).text);
    free(remarks);
}

static void follow_child(struct job *job, const struct studio *studio)
{
    bool is_open = lines_fill(&job->incoming, job->child.output);
    struct failure failure;

    for (const char *line; (line = lines_next(&job->incoming));) {
        append_line(job, line);
        if (strncmp(line, ANSWER_BEGINNING, strlen(ANSWER_BEGINNING)) == 0) {
            finish(job);
            return;
        }
    }
    if (!is_open)
        explain_death(&job->child, &failure);
    else if (monotonic_us() > job->deadline_us)
        failure_set(
            &failure, STATUS_FAILED,
            "the run had no answer after %s, and was ended; this limit is set by `asynet studio --timeout`",
            show_duration(studio->time_limit_us[request_pace(&job->request)]).text);
    else
        return;
    fail(job, &failure);
}

static void follow_files(struct job *job, const struct files *files)
{
    const json_t *known = json_object_get(job->request.json, "version");

    if (!json_is_integer(known) || json_integer_value(known) != files->version ||
        monotonic_us() > job->deadline_us)
        finish_with(job, STATUS_OK, json_pack("{sI}", "version", (json_int_t)files->version));
}

static void start(struct job *job, const struct studio *studio)
{
    const struct served_file *source = job->request.source;
    enum pace pace = request_pace(&job->request);
    struct failure failure;
    pid_t id = child_fork(&job->child, source && !source->failure.status ? source->object : 0, &failure);

    if (!id)
        answer_and_exit(&job->request, studio);
    job->deadline_us = monotonic_us() + studio->time_limit_us[pace] + grace_us[pace];
    if (id < 0)
        fail(job, &failure);
}

static bool is_running(const struct job *job)
{
    return job->child.id;
}

void jobs_advance(struct jobs *jobs)
{
    const struct studio *studio = jobs->studio;

    for (size_t i = 0; i < jobs->list.count; i++) {
        struct job *job = jobs->list.at[i];

        if (is_running(job))
            follow_child(job, studio);
        else if (job->request.kind == REQUEST_CHANGES && !job->is_done)
            follow_files(job, &studio->files);
    }
    for (enum pace pace = 0; pace < PACES; pace++) {
        int room = studio->runs_at_once[pace] - count_at_pace(jobs, pace, is_running);

        for (size_t i = 0; room > 0 && i < jobs->list.count; i++) {
            struct job *job = jobs->list.at[i];

            if (is_waiting(job) && request_pace(&job->request) == pace &&
                !file_is_compiling(job->request.source)) {
                start(job, studio);
                room -= is_running(job);
            }
        }
    }
}
