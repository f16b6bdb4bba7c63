#include "views/watch/watch.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/json.h"
#include "base/numbers.h"
#include "base/os/interrupt.h"
#include "views/story.h"
#include "views/terminal.h"

enum { FRAME_US = 40000, DRAWN_NODE_LIMIT = 400 };

struct watch *watch_create(FILE *file, double speed)
{
    const char *terminal = getenv("TERM");
    bool on_terminal = isatty(fileno(file)) && !(terminal && strcmp(terminal, "dumb") == 0);
    struct watch *watch = allocate(1, sizeof *watch);

    *watch = (struct watch){.file = file,
                            .speed = speed > 0 ? speed : 1,
                            .on_terminal = on_terminal,
                            .paced = speed > 0 || on_terminal};
    return watch;
}

bool watch_begin(struct watch *watch, struct failure *failure)
{
    return scene_init(&watch->scene, &watch->trace, failure) &&
           (!watch->on_terminal || watch->scene.topology.node_count > DRAWN_NODE_LIMIT ||
            !layout_check_size(&watch->scene.topology, &(struct failure){0}) ||
            layout_plan(&watch->plan, &watch->scene.topology, failure));
}

static int compare_flights(const void *left, const void *right)
{
    return compare_int64(&((const struct flight *)left)->id, &((const struct flight *)right)->id);
}

static void count(struct watch *watch, const json_t *event)
{
    const struct topology *topology = &watch->scene.topology;
    struct flight flight = {integer_at(event, "id"), microseconds_at(event, "t"),
                            topology_find_node(topology, text_at(event, "node")),
                            topology_find_node(topology, text_at(event, "to"))};
    bool delivered = text_is(event, "event", "deliver"), lost = text_is(event, "event", "lose");

    watch->retransmissions += flag_at(event, "retransmission");
    watch->delivered += delivered;
    watch->lost += lost;
    watch->sent += text_is(event, "event", "send");
    if (text_is(event, "event", "send") && watch->plan.points && flight.from >= 0 && flight.to >= 0)
        PUSH(watch->flights, flight);

    struct flight *landed =
        (delivered || lost) && watch->flights.count
            ? bsearch(&flight, watch->flights.at, watch->flights.count, sizeof flight, compare_flights)
            : NULL;

    if (landed)
        landed->from = -1;
}

static void take(struct watch *watch, json_t *event)
{
    char *words = story_tell(event, json_object_get(watch->scene.looks, "scales"));

    scene_apply(&watch->scene, event);
    count(watch, event);
    if (!words)
        return;

    char *line = format_text("%10s  %s%s%s", show_duration(microseconds_at(event, "t")).text,
                             text_at(event, "node"), *text_at(event, "node") ? " " : "", words);

    if (!watch->on_terminal)
        print(watch->file, PLAIN, "%s\n", line);
    free(words);
    free(watch->log[0]);
    memmove(watch->log, watch->log + 1, (WATCH_LOG_LINES - 1) * sizeof *watch->log);
    watch->log[WATCH_LOG_LINES - 1] = line;
}

/* Leaves the first event that is not yet due in hand, or none at the end of what is written. */
static bool advance(struct watch *watch, int64_t run_us, struct failure *failure)
{
    struct trace *trace = &watch->trace;
    int64_t wall_us = monotonic_us();
    bool well = trace->event || trace_next(trace, failure);
    size_t kept = 0;

    if (!watch->began_us && trace->event)
        watch->began_us = wall_us;

    int64_t due_us =
        least(run_us, watch->paced ? (int64_t)((double)(wall_us - watch->began_us) * watch->speed) : NEVER);

    for (; well && trace->event && microseconds_at(trace->event, "t") <= due_us;
         well = trace_next(trace, failure)) {
        watch->now_us = microseconds_at(trace->event, "t");
        take(watch, trace->event);
    }
    if (trace->event || run_us != NEVER)
        watch->now_us = most(watch->now_us, due_us);
    for (size_t i = 0; i < watch->flights.count; i++)
        if (watch->flights.at[i].from >= 0)
            watch->flights.at[kept++] = watch->flights.at[i];
    watch->flights.count = kept;
    if (watch->on_terminal)
        watch_draw(watch);
    fflush(watch->file);
    watch->drawn_us = monotonic_us();
    return well;
}

void watch_follow(struct watch *watch, int64_t run_us)
{
    if (monotonic_us() >= watch->drawn_us + FRAME_US)
        advance(watch, run_us, &(struct failure){0});
}

bool watch_play_out(struct watch *watch, struct failure *failure)
{
    for (; advance(watch, NEVER, failure) && interrupt_check(failure); usleep(FRAME_US))
        if (!watch->trace.event) {
            putc('\n', watch->file);
            return true;
        }
    return false;
}

void watch_free(struct watch *watch)
{
    if (!watch)
        return;
    for (int i = 0; i < WATCH_LOG_LINES; i++)
        free(watch->log[i]);
    trace_close(&watch->trace);
    scene_free(&watch->scene);
    free(watch->plan.points);
    free(watch->flights.at);
    free(watch);
}
