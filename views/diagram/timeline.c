#include "views/diagram/timeline.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/numbers.h"
#include "engine/trace/events.h"
#include "views/figure/font.h"
#include "views/figure/headline.h"
#include "views/story.h"

enum {
    NODE_LIMIT = 100,
    MESSAGE_LIMIT = 1000,
    EVENT_LIMIT = 2000,
    STEP_LIMIT = 100000,
    SHOWN_FAULT_LIMIT = 50
};
enum { LONGEST_TEXT = 48 }; /* in characters */

bool timeline_check_size(const struct topology *topology, struct failure *failure)
{
    return topology->node_count <= NODE_LIMIT ||
           REFUSE(failure, "a diagram has a line for each node, and takes at most %d; this network has %s",
                  NODE_LIMIT, show_number(topology->node_count).text);
}

static int32_t node_at(const struct timeline *timeline, const json_t *object, const char *key)
{
    return topology_find_node(&timeline->scene->topology, text_at(object, key));
}

static struct arrow *find_arrow(const struct timeline *timeline, int64_t id)
{
    for (size_t low = 0, high = timeline->originals.count; low < high;) {
        size_t middle = (low + high) / 2;
        struct arrow *arrow = &timeline->arrows.at[timeline->originals.at[middle]];

        if (arrow->id == id)
            return arrow;
        if (arrow->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

/* One that has neither arrived nor been lost. */
static struct arrow *find_flying(const struct timeline *timeline, int64_t id)
{
    struct arrow *arrow = find_arrow(timeline, id);

    return arrow && arrow->ended == NOT_YET ? arrow : NULL;
}

static const char *keep(struct timeline *timeline, char *text, int characters)
{
    const char *kept = font_shorten(&timeline->arena, text, characters);

    free(text);
    return kept;
}

static const char *tell_values(struct timeline *timeline, json_t *event)
{
    return keep(timeline, story_values(event, json_object_get(timeline->scene->looks, "scales")),
                LONGEST_TEXT);
}

static size_t find_form(struct timeline *timeline, form_list *forms, json_t *event)
{
    for (size_t i = 0; i < forms->count; i++)
        if (text_is(event, "type", forms->at[i].name))
            return i;
    PUSH(*forms, (struct form){arena_format(&timeline->arena, "%s", text_at(event, "type")),
                               keep(timeline, story_pattern(event), 2 * LONGEST_TEXT)});
    return forms->count - 1;
}

/* Their count, if it is not among them. */
static size_t find_type(const type_names *names, const char *name)
{
    size_t i = 0;

    while (i < names->count && strcmp(names->at[i], name) != 0)
        i++;
    return i;
}

static void note_type(struct timeline *timeline, const json_t *send)
{
    const char *name = text_at(send, "type");
    type_names *names = story_keeps_rounds(send) ? &timeline->layer_types : &timeline->own_types;
    size_t i;
    json_t *type;

    json_array_foreach (timeline->types_of_layers, i, type)
        if (strcmp(text_of(type), name) == 0)
            names = &timeline->layer_types;
    if (find_type(names, name) == names->count)
        PUSH(*names, arena_format(&timeline->arena, "%s", name));
}

size_t timeline_rank_type(const struct timeline *timeline, size_t form)
{
    const char *name = form < timeline->message_forms.count ? timeline->message_forms.at[form].name : "";
    size_t rank = find_type(&timeline->own_types, name);

    return rank < timeline->own_types.count ? rank : rank + find_type(&timeline->layer_types, name);
}

static const char *reached_limit(const struct timeline *timeline, struct arena *arena)
{
    const struct {
        int64_t count, limit;
        const char *noun;
    } limits[] = {{timeline->shown_arrows, MESSAGE_LIMIT, "message"},
                  {timeline->events, EVENT_LIMIT, "event"},
                  {timeline->faults, SHOWN_FAULT_LIMIT, "fault"},
                  {(int64_t)timeline->moments.count, STEP_LIMIT, "step"}};

    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (limits[i].count >= limits[i].limit)
            return arena_format(arena, "%s", show_count(limits[i].limit, limits[i].noun).text);
    return NULL;
}

/* NULL past a limit. */
static struct moment *add_moment(struct timeline *timeline, struct moment moment, const json_t *event)
{
    struct moment last =
        timeline->moments.count ? timeline->moments.at[timeline->moments.count - 1] : (struct moment){0};

    if ((timeline->limit = reached_limit(timeline, &timeline->arena)))
        return NULL;
    moment.step = moment.kind == MOMENT_STEP ? last.step + 1 : last.step;
    moment.time_us = timeline->has_time ? most(last.time_us, microseconds_at(event, "t")) : moment.step;
    moment.received = -1;
    PUSH(timeline->moments, moment);
    return &timeline->moments.at[timeline->moments.count - 1];
}

static void make_event(struct timeline *timeline, struct moment *step)
{
    timeline->events += !step->is_event;
    step->is_event = true;
}

static struct arrow *add_copy(struct timeline *timeline, struct arrow arrow)
{
    arrow.is_copy = true;
    timeline->shown_arrows += !arrow.is_hidden;
    PUSH(timeline->arrows, arrow);
    return &timeline->arrows.at[timeline->arrows.count - 1];
}

static void begin_step(struct timeline *timeline, int32_t node, enum event_kind kind, const json_t *event)
{
    struct moment *step = add_moment(
        timeline, (struct moment){MOMENT_STEP, .node = node, .is_start = kind == EVENT_START}, event);
    struct arrow *arrow = kind == EVENT_DELIVER ? find_arrow(timeline, integer_at(event, "id")) : NULL;

    if (!step || !arrow || arrow->to != node)
        return;
    if (arrow_arrives(arrow))
        arrow = add_copy(timeline, *arrow);
    arrow->is_lost = false; /* one that was given up may come after all */
    arrow->ended = (int32_t)(step - timeline->moments.at);
    step->received = (int32_t)(arrow - timeline->arrows.at);
    if (!arrow->is_hidden)
        make_event(timeline, step);
}

/* After a fault or a crash, which is the latest moment. */
static void follow_pause(struct timeline *timeline, int32_t node)
{
    bool is_paused = flag_at(json_array_get(timeline->scene->states, (size_t)node), "paused");
    int32_t moment = (int32_t)timeline->moments.count - 1;

    for (size_t i = 0; i < timeline->pauses.count; i++)
        if (timeline->pauses.at[i].node == node)
            timeline->pauses.at[i].ends = (int32_t)least(timeline->pauses.at[i].ends, moment);
    if (is_paused)
        PUSH(timeline->pauses, (struct pause){node, moment, NOT_YET});
}

static void add_fault(struct timeline *timeline, const json_t *event)
{
    const struct scene *scene = timeline->scene;
    size_t nodes = (size_t)scene->topology.node_count;
    int32_t index = (int32_t)timeline->moments.count;
    struct moment fault = {MOMENT_FAULT, .node = -1,
                           .text = font_shorten(&timeline->arena, text_at(event, "text"), LONGEST_TEXT)};
    bool cuts = json_object_get(event, "sides");

    if (!add_moment(timeline, fault, event))
        return;
    timeline->faults++;
    for (size_t i = 0; (cuts || !scene->sides) && i < timeline->partitions.count; i++)
        timeline->partitions.at[i].ends = (int32_t)least(timeline->partitions.at[i].ends, index);
    if (cuts)
        PUSH(timeline->partitions,
             (struct partition){index, NOT_YET,
                                memcpy(arena_allocate(&timeline->arena, nodes, sizeof(int32_t)), scene->sides,
                                       nodes * sizeof(int32_t))});
}

static void add_arrow(struct timeline *timeline, struct moment *step, json_t *event)
{
    const struct scene *scene = timeline->scene;
    struct arrow arrow = {integer_at(event, "id"),
                          step->node,
                          node_at(timeline, event, "to"),
                          (int32_t)(step - timeline->moments.at),
                          NOT_YET,
                          .is_hidden = story_keeps_rounds(event)};
    int32_t arc = arrow.to < 0 ? -1 : topology_find_arc(&scene->topology, arrow.from, arrow.to);

    if (arc < 0)
        return;
    arrow.delay_us = timeline->has_time ? scene->links.delay_us[arc] : 1;
    arrow.text = "";
    if (!arrow.is_hidden) {
        arrow.type = find_form(timeline, &timeline->message_forms, event);
        arrow.text = tell_values(timeline, event);
        timeline->shown_arrows++;
        make_event(timeline, step);
    }
    PUSH(timeline->originals, (int32_t)timeline->arrows.count);
    PUSH(timeline->arrows, arrow);
}

static void add_note(struct timeline *timeline, struct moment *step, const char *text)
{
    if (step->note_count < MOST_NOTES)
        step->notes[step->note_count] = text;
    step->note_count++;
    make_event(timeline, step);
}

/* What a node has from its start is no news. */
static void add_change(struct timeline *timeline, struct moment *step)
{
    const struct picture *picture = &timeline->scene->picture;
    struct look look = picture_look(picture, step->node), before = timeline->nodes[step->node].look;
    const char *text = NULL;

    timeline->nodes[step->node].look = look;
    if (*look.caption && strcmp(look.caption, before.caption) != 0)
        text = look.caption;
    else if (look.parent >= 0 && look.parent != before.parent)
        text = arena_format(&timeline->arena, "%s %s", text_at(picture->looks, "parent"),
                            NAME_OF(picture->topology, look.parent));
    else if (*look.status && strcmp(look.status, before.status) != 0)
        text = look.status;
    if (text && !step->is_start) {
        step->text = font_shorten(&timeline->arena, text, LONGEST_TEXT);
        make_event(timeline, step);
    }
}

static void add_effect(struct timeline *timeline, struct moment *step, enum event_kind kind, json_t *event)
{
    if (kind == EVENT_SEND) {
        add_arrow(timeline, step, event);
    } else if (kind == EVENT_NOTE) {
        find_form(timeline, &timeline->note_forms, event);
        add_note(timeline, step, tell_values(timeline, event));
    } else if (kind == EVENT_LATE && step->is_event) {
        add_note(timeline, step, "too late");
    } else if (kind == EVENT_STEP_END) {
        add_change(timeline, step);
    } else if (kind == EVENT_ROUND) {
        step->round = integer_at(event, "round");
    } else if (kind == EVENT_RECORD) {
        step->records = true;
        step->snapshot = integer_at(event, "snapshot");
    }
}

static void lose(struct timeline *timeline, const json_t *event)
{
    struct arrow *arrow = find_flying(timeline, integer_at(event, "id"));

    if (arrow) {
        arrow->is_lost = true;
        arrow->ended = (int32_t)timeline->moments.count;
    }
}

static void retransmit(struct timeline *timeline, const json_t *datagram)
{
    size_t i;
    json_t *id;

    json_array_foreach (json_object_get(datagram, "messages"), i, id) {
        struct arrow *arrow = find_flying(timeline, json_integer_value(id));

        if (arrow)
            arrow->was_retransmitted = true;
    }
}

/* The step itself, or the node's first crash from then on. */
static struct moment *find_moment(const struct timeline *timeline, int64_t step, int32_t node, bool is_crash)
{
    for (size_t i = 0; i < timeline->moments.count; i++) {
        struct moment *moment = &timeline->moments.at[i];

        if (is_crash ? moment->kind == MOMENT_CRASH && moment->node == node && moment->step >= step
                     : moment->kind == MOMENT_STEP && moment->step == step)
            return moment;
    }
    return NULL;
}

/* Its row already tells a step's node, so the step's number says more than that name. */
static const char *name_step(struct timeline *timeline, const struct moment *step, const char *name)
{
    const char *node = NAME_OF(&timeline->scene->topology, step->node);

    if (strcmp(name, node) != 0 && strcmp(name, arena_format(&timeline->arena, "node %s", node)) != 0)
        return font_shorten(&timeline->arena, name, LONGEST_TEXT);
    return step->witness ? step->witness : arena_format(&timeline->arena, "step %lld", (long long)step->step);
}

static void mark_witness(struct timeline *timeline, const json_t *witness)
{
    int64_t id = integer_at(witness, "message"), step = integer_at(witness, "step");
    int32_t node = node_at(timeline, witness, "node");
    bool is_crash = flag_at(witness, "crash");
    struct arrow *arrow = find_arrow(timeline, id);
    struct moment *moment = find_moment(timeline, step, node, is_crash);

    if (arrow) {
        arrow->witness = font_shorten(&timeline->arena, text_at(witness, "name"), LONGEST_TEXT);
        arrow->is_hidden = false;
    }
    if (moment)
        moment->witness = name_step(timeline, moment, text_at(witness, "name"));
    if (node >= 0)
        timeline->nodes[node].is_witness = true;
    timeline->has_witnesses |= arrow || moment || node >= 0;
    timeline->lacks_witnesses |= (id && !arrow) || ((step || is_crash) && !moment);
}

/* The copies of a witness are witnesses too, and so is the arrival of one in the violation's step. */
static void mark_copy(struct timeline *timeline, struct arrow *copy, int64_t step)
{
    const struct arrow *original = find_arrow(timeline, copy->id);
    struct moment *arrival = &timeline->moments.at[copy->ended];

    if (!original->witness)
        return;
    copy->witness = "again";
    copy->is_hidden = false;
    if (arrival->step == step && !arrival->witness)
        arrival->witness = arena_format(&timeline->arena, "step %lld", (long long)step);
}

static void mark_witnesses(struct timeline *timeline, const json_t *property)
{
    size_t i;
    json_t *witness;

    json_array_foreach (json_object_get(property, "witnesses"), i, witness)
        mark_witness(timeline, witness);
    for (i = 0; i < timeline->arrows.count; i++)
        if (timeline->arrows.at[i].is_copy)
            mark_copy(timeline, &timeline->arrows.at[i], integer_at(property, "step"));
}

static void conclude(struct timeline *timeline, const json_t *end)
{
    const json_t *rounds = json_object_get(json_object_get(end, "result"), "rounds");

    if (json_is_integer(rounds))
        timeline->last_round = json_integer_value(rounds);
    mark_witnesses(timeline, headline_violation(end));
}

static void listen(void *listener, json_t *event)
{
    struct timeline *timeline = listener;
    enum event_kind kind = event_kind_of(event);

    if (event == timeline->scene->end)
        conclude(timeline, event);
    if (kind == EVENT_SEND)
        note_type(timeline, event);
    if (timeline->limit)
        return;

    int32_t node = node_at(timeline, event, "node");
    struct moment *last = timeline->moments.count ? &timeline->moments.at[timeline->moments.count - 1] : NULL;

    if (kind == EVENT_FAULT)
        add_fault(timeline, event);
    else if (kind == EVENT_LOSE)
        lose(timeline, event);
    else if (kind == EVENT_DATAGRAM && flag_at(event, "retransmission"))
        retransmit(timeline, event);
    else if (kind == EVENT_KINDS || node < 0)
        return;
    else if (event_types[kind].subject == BEGINS_STEP)
        begin_step(timeline, node, kind, event);
    else if (kind == EVENT_CRASH)
        add_moment(timeline, (struct moment){MOMENT_CRASH, .node = node}, event);
    else if (last && last->kind == MOMENT_STEP && last->node == node)
        add_effect(timeline, last, kind, event);
    if ((kind == EVENT_FAULT || kind == EVENT_CRASH) && node >= 0 && !timeline->limit)
        follow_pause(timeline, node);
}

bool timeline_init(struct timeline *timeline, struct scene *scene, const struct trace *trace,
                   struct failure *failure)
{
    if (!timeline_check_size(&scene->topology, failure))
        return false;
    *timeline = (struct timeline){scene, !flag_at(trace->header, "explored"), .last_round = INT64_MAX,
                                  .types_of_layers =
                                      json_object_get(json_object_get(trace->header, "layers"), "messages")};
    timeline->nodes =
        arena_allocate(&timeline->arena, (size_t)scene->topology.node_count, sizeof *timeline->nodes);
    for (int32_t node = 0; node < scene->topology.node_count; node++)
        timeline->nodes[node] = (struct timeline_node){
            picture_look(&scene->picture, node),
            .is_traitor = json_object_get(json_array_get(scene->states, (size_t)node), "byzantine")};
    scene->listen = listen;
    scene->listener = timeline;
    return true;
}

void timeline_free(struct timeline *timeline)
{
    free(timeline->moments.at);
    free(timeline->arrows.at);
    free(timeline->originals.at);
    free(timeline->own_types.at);
    free(timeline->layer_types.at);
    free(timeline->partitions.at);
    free(timeline->pauses.at);
    free(timeline->message_forms.at);
    free(timeline->note_forms.at);
    arena_free(&timeline->arena);
}
