#include "views/explore/account.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "engine/values/looks.h"
#include "engine/values/value_json.h"
#include "views/story.h"

enum { STORY_LINES = 16, LINE_BYTES = 100, MOST_EFFECTS_TOLD = 50000, MOST_EFFECTS_OF_A_STEP = 2000 };

static void note_mishap(struct account *account, const struct message *message, bool lost)
{
    struct sending *sending = &account->sendings.at[message->id - 1];

    sending->message.lost = lost;
    if (!sending->noted)
        PUSH(account->mishaps, sending->message);
    sending->noted = true;
}

/* It ends the node's latest crash. If the node is up, that crash is told only after the restart. */
static void note_restart(struct account *account, asynet_id node)
{
    bool is_up = asynet_is_up(account->run, node);

    if (is_up)
        PUSH(account->crashes, (struct crash){node, account->sends[node]});

    struct crash *crash = &account->crashes.at[account->crashes.count - 1];

    while (crash->node != node)
        crash--;
    crash->restart = ++account->restarts;
    account->sends[node] = 0;
    account->is_restarting = is_up;
}

static void hear(void *context, const struct event *event)
{
    struct account *account = context;
    const struct world *world = &account->run->world;
    const struct message *message = event->message;

    account->drew |= event->kind == EVENT_DRAW;
    if (event->kind == EVENT_SEND) {
        int ordinal = account->counts[message->arc * world->setup->message_count + message->view.type]++;

        account->sends[event->node] += message->view.type < world->setup->own_messages;
        PUSH(account->sendings,
             (struct sending){{message->arc, message->view.type, ordinal}, world->step.number});
    } else if (event->kind == EVENT_DELIVER) {
        if (message->is_copy)
            account->sendings.at[message->id - 1].copy_step = world->step.number;
        account->has_copies |= message->is_copy;
        if (!account->lags[message->arc])
            account->lags[message->arc] =
                world->step.number -
                most(account->sendings.at[message->id - 1].step, asynet_nodes(account->run));
        for (const struct message *older = world->oldest[message->arc]; older != message; older = older->next)
            if (!older->is_copy)
                note_mishap(account, older, false);
    } else if (event->kind == EVENT_LOSE && strcmp(event->why, "loss") == 0) {
        note_mishap(account, message, true);
    } else if (event->kind == EVENT_CRASH) {
        if (!account->is_restarting)
            PUSH(account->crashes,
                 (struct crash){event->node, account->sends[event->node], event->while_sending});
        account->is_restarting = false;
    } else if (event->kind == EVENT_FAULT && !event->fault->text) {
        note_restart(account, event->node);
    }
}

static void collect(void *context, const json_t *event)
{
    struct account *account = context;
    const char *kind = text_at(event, "event");
    size_t in_step = json_array_size(json_array_get(account->steps, json_array_size(account->steps) - 1));

    /* A flood would fill the memory, and a line has no room for it. */
    if (text_is(event, "why", "crash") || (account->is_restarting && strcmp(kind, "crash") == 0) ||
        (TEXT_IS_ANY(kind, "send", "note", "draw", "clock", "set-timer") &&
         (in_step > MOST_EFFECTS_OF_A_STEP || ++account->effects > MOST_EFFECTS_TOLD)))
        return;
    if (json_object_get(event, "step") || TEXT_IS_ANY(kind, "fault", "lose") ||
        (strcmp(kind, "crash") == 0 && !flag_at(event, "sending")))
        json_array_append_new(account->steps, json_array());
    json_array_append_new(json_array_get(account->steps, json_array_size(account->steps) - 1),
                          json_copy((json_t *)event));
}

void account_attach(struct account *account, struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;

    account->run = run;
    account->steps = json_array();
    account->scales = looks_scales(setup->algorithm, setup->settings);
    account->counts =
        allocate((size_t)setup->links.arc_count * (size_t)setup->message_count, sizeof *account->counts);
    account->lags = allocate((size_t)setup->links.arc_count, sizeof *account->lags);
    account->sends = allocate((size_t)setup->topology.node_count, sizeof *account->sends);
    account->tracer = (struct tracer){.inspect = collect, .context = account};
    tracer_attach(&account->tracer, run);
    world_add_listener(&run->world, (struct listener){hear, account});
}

void account_free(struct account *account)
{
    void *owned[] = {account->sendings.at, account->counts,     account->lags,
                     account->sends,       account->mishaps.at, account->crashes.at};

    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
    tracer_free(&account->tracer);
    json_decref(account->steps);
    json_decref(account->scales);
}

static const char *tell_loss(const struct account *account, const json_t *event, struct arena *arena)
{
    const struct setup *setup = account->run->world.setup;
    const struct sent_message *message = &account->sendings.at[integer_at(event, "id") - 1].message;

    return arena_format(arena, "%s from %s to %s is lost", setup->messages[message->type].name,
                        NAME_OF(&setup->topology, topology_tail(&setup->topology, message->arc)),
                        NAME_OF(&setup->topology, setup->topology.head[message->arc]));
}

enum interest { DULL, PLAIN_STEP, FAULTY };

/* "2 receives search from 1; sends search to 3, 4; has parent = 1" */
static const char *tell_step(const struct account *account, const json_t *events, enum interest *interest,
                             struct arena *arena)
{
    const json_t *cause = json_array_get(events, 0), *previous = NULL;
    const char *line = text_is(cause, "event", "fault") ? "" : text_at(cause, "node"),
               *separator = *line ? " " : "";
    bool has_notes = false;
    size_t i;
    json_t *event;

    json_array_foreach (events, i, event)
        has_notes |= text_is(event, "event", "note");
    *interest = json_object_get(cause, "step") ? DULL : FAULTY;
    if (text_is(cause, "event", "lose"))
        return tell_loss(account, cause, arena);
    json_array_foreach (events, i, event) {
        /* Notes say in the algorithm's own terms what the state would. */
        char *words = has_notes && json_object_size(json_object_get(event, "state")) > 1
                          ? NULL
                          : story_tell(event, account->scales);
        bool dull = text_is(event, "event", "round") ||
                    (text_is(cause, "event", "start") && text_is(event, "event", "state"));

        if (words && text_is(previous, "event", "send") && text_is(event, "event", "send") &&
            text_is(previous, "type", text_at(event, "type")))
            line = arena_format(arena, "%s, %s", line, text_at(event, "to"));
        else if (words && (!dull || text_is(event, "event", "round")))
            line = arena_format(arena, "%s%s%s", line, separator, words);
        if (words && i && !dull)
            *interest = (enum interest)most(
                *interest, TEXT_IS_ANY(text_at(event, "event"), "crash", "late") ? FAULTY : PLAIN_STEP);
        if (!i && text_is(event, "event", "deliver") &&
            account->sendings.at[integer_at(event, "id") - 1].copy_step == integer_at(event, "step")) {
            line = arena_format(arena, "%s a second time", line);
            *interest = FAULTY;
        }
        if (text_is(event, "event", "cut-broken")) {
            line = arena_format(arena, "%s, on the wrong side of a marker", line);
            *interest = FAULTY;
        }
        separator = words && !(dull && !text_is(event, "event", "round")) ? "; " : separator;
        previous = event;
        free(words);
    }
    return text_is(cause, "event", "start") && text_is(cause, "node", line)
               ? arena_format(arena, "%s starts", line)
               : line;
}

/* The end of a line tells what came of the step, so it is the middle that gives way. */
static json_t *fit(const char *line, int64_t step, bool is_whole)
{
    size_t length = strlen(line), head = LINE_BYTES / 2, tail = length - LINE_BYTES / 2 + 3;
    char number[24] = "";

    if (step)
        snprintf(number, sizeof number, "%" PRId64, step);
    if (length <= LINE_BYTES || is_whole)
        return json_sprintf("%4s  %s", number, line);
    while (head && line[head] != ' ')
        head--;
    while (line[tail] && line[tail] != ' ')
        tail++;
    return json_sprintf("%4s  %.*s …%s", number, (int)head, line, line + tail);
}

/* The step after which all is told: that of the first violation. */
static int64_t last_step(const struct asynet_run *run)
{
    int64_t step = run->world.step.number;

    for (size_t i = 0; i < run->verdicts.count; i++)
        if (run->verdicts.at[i].outcome == VIOLATED &&
            strcmp(run->verdicts.at[i].property.name, "fifo-channels") != 0)
            step = least(step, run->verdicts.at[i].noticed_step);
    return step;
}

/* A long story keeps its first steps, its last, and its first faults. */
static json_t *abridge(const json_t *lines, const json_t *faults)
{
    enum { LAST_LINES = 4, FAULT_LINES = 3 };
    size_t count = json_array_size(lines), skipped = 0, late_faults = 0, i;
    json_t *story = json_array(), *line;

    json_array_foreach (lines, i, line) {
        bool told = count <= STORY_LINES || i < STORY_LINES - LAST_LINES - FAULT_LINES ||
                    i + LAST_LINES >= count ||
                    (json_is_true(json_array_get(faults, i)) && late_faults++ < FAULT_LINES);

        if (told && skipped)
            json_array_append_new(story, json_sprintf("      … %s, which --full tells",
                                                      show_count((int64_t)skipped, "more step").text));
        if (told)
            json_array_append(story, line);
        skipped = told ? 0 : skipped + 1;
    }
    return story;
}

json_t *account_story(const struct account *account, bool is_whole)
{
    json_t *lines = json_array(), *faults = json_array(), *events;
    int64_t last = last_step(account->run);
    struct arena arena = {0};
    size_t i;

    json_array_foreach (account->steps, i, events) {
        int64_t step = integer_at(json_array_get(events, 0), "step");
        enum interest interest;
        const char *line = tell_step(account, events, &interest, &arena);

        if (step > last)
            break;
        if (is_whole || interest != DULL || (step == last && account->run->stopped)) {
            json_array_append_new(lines, fit(line, step, is_whole));
            json_array_append_new(faults, json_boolean(interest == FAULTY));
        }
        arena_reset(&arena);
    }

    json_t *story = is_whole ? json_incref(lines) : abridge(lines, faults);

    json_decref(lines);
    json_decref(faults);
    arena_free(&arena);
    return story;
}
