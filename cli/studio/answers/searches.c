#include <stdlib.h>
#include <sys/resource.h>

#include "cli/explore/exploration.h"
#include "cli/studio/answers/kinds.h"
#include "cli/studio/answers/recording.h"

enum { PROGRESS_US = 100000, NICENESS = 10 };

static void add_report(struct reply *reply, const struct exploration *exploration,
                       void (*print)(const struct exploration *exploration, FILE *file))
{
    struct capture capture;

    print(exploration, capture_begin(&capture));
    reply_add(reply, "report", capture_end(&capture));
}

bool answer_choose(struct reply *reply)
{
    struct arguments arguments = reply_limit_time(reply, NEVER);
    struct exploration exploration = {&arguments};
    const struct schedule *schedule = &exploration.schedule;
    struct recording recording = {0};

    if (!exploration_prepare(&exploration, reply->algorithm, &reply->failure) ||
        !recording_begin(&recording, &exploration.run) ||
        !exploration_follow_schedule(&exploration, reply->request->schedule))
        return false;

    bool well = recording_end(&recording);

    reply->status = status_of(&exploration.run);
    if (reply->request->kind == REQUEST_PAGE)
        return add_recording(reply, &recording);
    reply_add(reply, "at_rest", json_boolean(well && schedule->at_rest));
    reply_add(reply, "taken", schedule_describe(schedule));
    reply_add(reply, "next", well ? json_incref(schedule->next) : json_array());
    if (well) {
        exploration_tell(&exploration);
        add_report(reply, &exploration, exploration_print_schedule);
    }
    return add_recording(reply, &recording);
}

struct hunt {
    struct exploration exploration;
    struct reply *reply;
    int64_t due_us;
};

static void send_progress(const struct search *search)
{
    struct hunt *hunt = (struct hunt *)((char *)search - offsetof(struct hunt, exploration.search));
    int64_t now_us = monotonic_us();

    if (now_us < hunt->due_us)
        return;
    hunt->due_us = now_us + PROGRESS_US;
    reply_add(hunt->reply, "progress",
              json_pack("{sI sI sI sI}", "states", (json_int_t)search->states, "schedules",
                        (json_int_t)search->board->schedules, "depth",
                        (json_int_t)hunt->exploration.run.world.step.number, "ms",
                        (json_int_t)((now_us - hunt->reply->began_us) / MILLISECOND)));
    reply_write(hunt->reply);
}

static bool add_finding(struct reply *reply, struct exploration *exploration)
{
    struct recording recording = {0};
    struct arguments by_hand = {0};

    if (!recording_begin(&recording, &exploration->run))
        return false;
    exploration_follow_finding(exploration);
    recording_end(&recording);
    exploration_tell(exploration);
    for (size_t i = 0; i < reply->request->arguments.options.count; i++)
        if (option_audiences[reply->request->arguments.options.at[i].option] != FOR_SEARCH)
            PUSH(by_hand.options, reply->request->arguments.options.at[i]);

    json_t *choices = schedule_list(&exploration->schedule);
    char *schedule = schedule_join(choices), *command = request_spell(reply->request, &by_hand, schedule);

    reply_add(reply, "choices", choices);
    reply_add(reply, "schedule_command", text_to_json(command));
    arguments_free(&by_hand);
    free(schedule);
    free(command);
    return add_recording(reply, &recording);
}

static bool check_budget(const struct reply *reply, struct failure *failure)
{
    int64_t limit_us = reply->studio->time_limit_us[PACE_LONG], budget_us = 0;

    return option_duration(&reply->request->arguments, OPTION_TIMEOUT, &budget_us, failure) &&
           (budget_us <= limit_us || REFUSE(failure, "--timeout: a search in the studio takes at most %s",
                                            show_duration(limit_us).text));
}

bool answer_search(struct reply *reply)
{
    struct arguments arguments = reply_limit_time(reply, SEARCH_BUDGET_US);
    struct hunt hunt = {{&arguments}, reply};
    struct exploration *exploration = &hunt.exploration;
    struct search *search = &exploration->search;

    if (!check_budget(reply, &reply->failure) ||
        !exploration_prepare(exploration, reply->algorithm, &reply->failure))
        return false;
    if (json_is_true(json_object_get(reply->request->json, "dry")))
        return true;
    /* Its tables are copied as they grow, and reserve more than they use. Gestures come first. */
    search->memory_bytes = (size_t)STUDIO_MEMORY_MIB << 20 >> 2;
    search->jobs = (int)most(1, search->jobs / reply->studio->runs_at_once[PACE_LONG]);
    search->progress = send_progress;
    setpriority(PRIO_PROCESS, 0, (int)most(NICENESS, getpriority(PRIO_PROCESS, 0)));
    if (!exploration_search(exploration, &reply->failure) ||
        (search->found && !add_finding(reply, exploration)))
        return false;
    reply_add(reply, "result", exploration_describe(exploration));
    add_report(reply, exploration, exploration_print);
    reply->status = exploration_found_violation(exploration) ? STATUS_VIOLATED : STATUS_OK;
    return true;
}
