#include "drivers/python/interpreter.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/personality.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/json.h"
#include "base/os/interrupt.h"
#include "base/os/processes.h"
#include "base/os/watchdog.h"
#include "engine/run/run.h"
#include "engine/supervisor.h"

enum {
    PROTOCOL = 1,
    SERVERS_CONTROL = 3,
    LEAST_CONTROL = 16,
    NOT_FOUND = 127,
    PATIENCE_US = 100000, /* between looks for Ctrl-C */
    LONGEST_REPLY = 16 << 20,
    LOADING_SECONDS = 30,
    MANY_EXCHANGES = 2000,
};

static bool muted;
static struct asynet_run *lone_run;

void python_mute(bool is_muted)
{
    muted = is_muted;
}

void python_run_alone(struct asynet_run *run)
{
    lone_run = run;
}

bool interpreter_is_muted(void)
{
    return muted;
}

const char *interpreter_output(void)
{
    return muted ? "muted" : lone_run ? "debugged" : "shown";
}

const char *python_interpreter(void)
{
    const char *chosen = getenv("ASYNET_PYTHON");

    return chosen && *chosen ? chosen : "python3";
}

/* Reads from the first end wait only a while. */
static bool open_sockets(int ends[2], struct failure *failure)
{
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return FAIL(failure, "cannot make a socket for Python: %s", strerror(errno));
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_usec = PATIENCE_US},
               sizeof(struct timeval));
    return true;
}

/* NULL without a failure if the other side has gone. */
static json_t *receive(struct lines *lines, int socket, int64_t deadline_us, struct failure *failure)
{
    const char *line;
    json_error_t error;

    while (!(line = lines_next(lines))) {
        supervisor_heed();
        if (lines->end - lines->begin > LONGEST_REPLY) {
            failure_set(failure, STATUS_FAILED, "its state and messages take more than 16 MiB in one step");
            return NULL;
        }
        if (deadline_us != NEVER && monotonic_us() > deadline_us) {
            failure_set(failure, STATUS_FAILED, "Python has not answered for %d seconds", LOADING_SECONDS);
            return NULL;
        }
        if (!interrupt_check(failure) || !lines_fill(lines, socket))
            return NULL;
    }

    json_t *json = json_loads(line, 0, &error);

    if (!json)
        failure_set(failure, STATUS_FAILED, "Python's answer is no JSON: %s", error.text);
    return json;
}

/* A set is iterated in the order of its hashes. Those of strings follow a seed, and that of None its address.
 * With PYTHONOPTIMIZE no `assert` would be checked. */
static _Noreturn void become_server(struct python_request request, int control)
{
    setenv("PYTHONHASHSEED", "0", true);
    personality(ADDR_NO_RANDOMIZE);
    unsetenv("PYTHONOPTIMIZE");
    dup2(fcntl(control, F_DUPFD, LEAST_CONTROL), SERVERS_CONTROL);
    closefrom(SERVERS_CONTROL + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    execlp(python_interpreter(), python_interpreter(), format_text("%s/host/__main__.py", request.package),
           request.problems ? "algorithm" : "checks", request.path, NULL);
    _exit(NOT_FOUND);
}

/* The server then kills its workers and waits for them, so that no process is left for another to reap. */
static void stop_server(int status, void *context)
{
    struct interpreter *interpreter = context;
    char byte;

    if (getpid() != interpreter->loader)
        return;
    shutdown(interpreter->control, SHUT_WR);
    if (read(interpreter->control, &byte, 1) != 0)
        kill(interpreter->server, SIGKILL);
    process_wait(interpreter->server);
}

static void blame_server(int wait_status, struct python_request request, struct failure *failure)
{
    if (process_exit_status(wait_status) == NOT_FOUND)
        failure_set(failure, STATUS_FAILED,
                    "there is no Python `%s`, which %s needs; install python3, or set ASYNET_PYTHON",
                    python_interpreter(), request.name);
    else
        failure_set(failure, STATUS_FAILED, "`%s` %s while it loaded %s", python_interpreter(),
                    process_fate(wait_status).text, request.name);
}

static json_t *await_description(struct interpreter *interpreter, struct python_request request,
                                 struct failure *failure)
{
    struct failure cause = {0};
    struct lines lines = {0};
    json_t *description =
        receive(&lines, interpreter->control, monotonic_us() + LOADING_SECONDS * SECOND, &cause);

    free(lines.bytes);
    if (integer_at(description, "protocol") == PROTOCOL)
        return description;
    kill(interpreter->server, SIGKILL);

    int wait_status = process_wait(interpreter->server);

    if (json_object_get(description, "error"))
        failure_set(failure, STATUS_BAD_INPUT, "%s: %s", request.name, text_at(description, "error"));
    else if (description)
        failure_set(failure, STATUS_FAILED, "%s is of another version of asynet", request.package);
    else if (cause.status)
        failure_set(failure, cause.status, "while it loaded %s: %s", request.name, cause.text);
    else
        blame_server(wait_status, request, failure);
    json_decref(description);
    return NULL;
}

json_t *interpreter_start(struct interpreter *interpreter, struct python_request request,
                          struct failure *failure)
{
    int ends[2];

    if (!open_sockets(ends, failure))
        return NULL;
    interpreter->loader = getpid();
    if (!(interpreter->server = process_fork(failure)))
        become_server(request, ends[1]);
    interpreter->control = fcntl(ends[0], F_DUPFD_CLOEXEC, LEAST_CONTROL);
    close(ends[0]);
    close(ends[1]);

    json_t *description = interpreter->server > 0 ? await_description(interpreter, request, failure) : NULL;

    if (!description) {
        close(interpreter->control);
        return NULL;
    }
    on_exit(stop_server, interpreter);
    interpreter->request = open_memstream(&interpreter->request_text, &interpreter->request_size);
    return description;
}

static bool pass_descriptors(int socket, int first, int second)
{
    const int descriptors[] = {first, second};
    _Alignas(struct cmsghdr) char room[CMSG_SPACE(sizeof descriptors)] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){"w", 1},
                             .msg_iovlen = 1,
                             .msg_control = room,
                             .msg_controllen = sizeof room};
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);

    *header = (struct cmsghdr){CMSG_LEN(sizeof descriptors), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(header), descriptors, sizeof descriptors);
    return sendmsg(socket, &message, MSG_NOSIGNAL) == 1;
}

/* A worker dies when its lifeline is shut. A parent's worker is not this process's to end. */
static void dismiss_worker(struct interpreter *interpreter)
{
    if (interpreter->client == getpid()) {
        shutdown(interpreter->lifeline, SHUT_RDWR);
        close(interpreter->lifeline);
        close(interpreter->link);
    }
    interpreter->client = 0;
    free(interpreter->lines.bytes);
    interpreter->lines = (struct lines){0};
}

static bool hire_worker(struct interpreter *interpreter, struct failure *failure)
{
    struct failure cause = {0};
    int link[2], lifeline[2];

    if (!open_sockets(link, failure) || !open_sockets(lifeline, failure))
        return false;
    interpreter->client = getpid();
    interpreter->count++;
    interpreter->link = link[0];
    interpreter->lifeline = lifeline[0];
    interpreter->is_spoilt = true;

    bool asked = pass_descriptors(interpreter->control, link[1], lifeline[1]);

    close(link[1]);
    close(lifeline[1]);

    json_t *greeting = asked ? receive(&interpreter->lines, link[0], NEVER, &cause) : NULL;

    interpreter->is_spoilt = !flag_at(greeting, "ready");
    interpreter->worker = (pid_t)integer_at(greeting, "pid");
    json_decref(greeting);
    return !interpreter->is_spoilt ||
           FAIL(failure, "%s",
                cause.status ? cause.text : "cannot start another Python process; see `ulimit -u`");
}

bool interpreter_begin(struct interpreter *interpreter, struct failure *failure)
{
    rewind(interpreter->request);
    if (interpreter->client == getpid() && !interpreter->is_spoilt)
        return true;
    dismiss_worker(interpreter);
    return hire_worker(interpreter, failure);
}

/* If the worker has gone, the reply will tell. */
static void send_request(struct interpreter *interpreter)
{
    putc('\n', interpreter->request);
    fflush(interpreter->request);
    for (size_t sent = 0; sent < interpreter->request_size;) {
        ssize_t size = send(interpreter->link, interpreter->request_text + sent,
                            interpreter->request_size - sent, MSG_NOSIGNAL);

        if (size < 0 && errno != EINTR)
            break;
        sent += size > 0 ? (size_t)size : 0;
    }
    rewind(interpreter->request);
}

static void wait_for_debugger(struct interpreter *interpreter)
{
    lone_run->wall_deadline_us = NEVER;
    supervisor_set_deadline(NEVER);
    watchdog_lift_limit();
    putc('0', interpreter->request);
}

/* The two only take turns, and waking another processor for each turn costs a quarter of the time. Workers of
 * a sweep or a search are left to the kernel, as two of them might settle on one processor. */
static void share_processor(const struct interpreter *interpreter)
{
    int processor = sched_getcpu();
    cpu_set_t only = {0};

    if (!lone_run || processor < 0 || interpreter->worker <= 0)
        return;
    CPU_SET((size_t)processor, &only);
    if (sched_setaffinity(interpreter->worker, sizeof only, &only) == 0)
        sched_setaffinity(0, sizeof only, &only);
}

const json_t *interpreter_exchange(struct interpreter *interpreter, struct failure *failure)
{
    struct failure cause;
    json_t *reply;

    if (++interpreter->exchanges == MANY_EXCHANGES)
        share_processor(interpreter);
    cause.status = STATUS_OK;
    interpreter->is_spoilt = true;
    for (;; wait_for_debugger(interpreter)) {
        send_request(interpreter);
        reply = receive(&interpreter->lines, interpreter->link, NEVER, &cause);
        json_decref(interpreter->reply);
        interpreter->reply = reply;
        if (!lone_run || !text_is(reply, "ask", "debugger"))
            break;
    }
    if (reply && !json_object_get(reply, "error")) {
        interpreter->is_spoilt = json_object_get(reply, "ask");
        return reply;
    }
    supervisor.met_limit |= flag_at(reply, "met_limit");
    failure_set(failure, STATUS_FAILED, "%s",
                reply          ? text_at(reply, "error")
                : cause.status ? cause.text
                               : "its Python process ended: it crashed, was killed, or called os._exit");
    dismiss_worker(interpreter);
    return NULL;
}
