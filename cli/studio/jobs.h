/* Requests on their way to an answer. Each waits for its turn, and then gets a process of its own. However
 * that ends, the answer ends with one line that has a `status`. */
#ifndef CLI_STUDIO_JOBS_H
#define CLI_STUDIO_JOBS_H

#include "base/os/lines.h"
#include "cli/studio/request.h"

struct job {
    struct request request;
    size_t request_bytes;
    bool is_done;
    int64_t deadline_us;
    struct child child;
    struct lines incoming;

    /* The whole lines of the answer that are still to be sent. */
    char *bytes;
    size_t begin, end, capacity;
};

/* Fill in the studio. */
struct jobs {
    struct studio *studio;
    VECTOR(struct job *) list; /* the oldest first */
};

/* Takes the reference to the JSON, which came in so many bytes. NULL if too many are waiting. */
struct job *jobs_add(struct jobs *jobs, enum request_kind kind, json_t *json, size_t bytes);
/* Stops it, and frees it. */
void jobs_remove(struct jobs *jobs, struct job *job);

void jobs_watch(const struct jobs *jobs, poll_list *list);
/* Reads what has come, ends what is overdue, and starts what can start. It does not wait. */
void jobs_advance(struct jobs *jobs);

/* Moves up to `room` bytes of the answer, and returns how many. */
size_t job_take(struct job *job, char *bytes, size_t room);

static inline bool job_has_news(const struct job *job)
{
    return job->is_done || job->begin < job->end;
}

#endif
