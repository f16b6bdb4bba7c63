/* A step in Python is a pure function of the node, its state, the cause, and the answers to its questions:
 * its draws and its clock. So what came of it is remembered, and done again without Python. */
#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

#include "base/json.h"
#include "drivers/python/state.h"
#include "engine/node/effects.h"
#include "engine/values/document.h"

enum effect_kind { SEND, SET_TIMER, CANCEL_TIMER, NOTE, SNAPSHOT, EFFECT_KINDS };

static const char *const effect_names[] = {"send", "set_timer", "cancel_timer", "note", "snapshot"};
static const char *const cause_names[] = {
    [CAUSE_START] = "start", [CAUSE_MESSAGE] = "message", [CAUSE_TIMER] = "timer",
    [CAUSE_ROUND] = "round", [CAUSE_COMPUTE] = "compute", [CAUSE_RECORDED] = "recorded"};

struct effect {
    enum effect_kind kind;
    int type; /* of the message, timer or note */
    any_list body;
    asynet_port *ports;
    size_t port_count;
    int64_t after_us, spread_us;
};

/* Python's reply: a question, after whose answer comes another reply, or the end of the step. */
struct reply {
    enum { ASKS_RANDOM, ASKS_CLOCK, ENDS } kind;
    int64_t below;
    bool has_work, has_printed;
    const void *state;
    struct effect *effects;
    size_t effect_count;
};

struct step {
    struct loaded_file *file;
    struct asynet_node *node;
    const struct cause *cause; /* NULL for the question whether the node has work */
    bool is_muted;
    bool is_asking; /* the worker has the step, and waits for the latest answer */
};

static struct items body_text(const struct setup *setup, const struct asynet_message *message)
{
    const struct asynet_record *record = setup->messages[message->type].record;

    return record ? document_text(record->fields, message->body) : (struct items){"{}", 2};
}

/* After so many sends the node crashes, or 0. A silent traitor's do not count. */
static int64_t sends_left(const struct asynet_node *node)
{
    return setup_strategy(node_setup(node), node->id) == SILENT ? 0 : node_health(node).sends_left;
}

static uint64_t hash_text(struct items text, uint64_t hash)
{
    return XXH3_64bits_withSeed(text.at, (size_t)text.count, hash);
}

static uint64_t hash_message(const struct setup *setup, const struct asynet_message *message, uint64_t hash)
{
    return hash_text(body_text(setup, message),
                     mix(hash, (uint64_t)message->type << 32 | (uint64_t)message->port));
}

/* Of all that write_request() writes, but for the answers. */
static uint64_t hash_request(const struct step *step)
{
    const struct setup *setup = node_setup(step->node);
    const struct cause *cause = step->cause;
    uint64_t hash = knowledge_hash(&step->file->knowledge, setup);

    hash = mix(hash, (uint64_t)step->node->id << 8 | (cause ? cause->kind + 1 : 0));
    hash = mix(hash, (uint64_t)asynet_round(step->node) << 32 ^ (uint64_t)sends_left(step->node));
    if (cause && cause->kind == CAUSE_MESSAGE)
        hash = hash_message(setup, &cause->message->view, hash);
    if (cause && cause->kind == CAUSE_TIMER)
        hash = mix(hash, (uint64_t)cause->timer);
    if (cause && cause->kind == CAUSE_RECORDED) {
        hash = hash_text(document_text(step->file->document, cause->cut->state),
                         mix(hash, (uint64_t)cause->cut->number));
        for (int i = 0; i < cause->cut->message_count; i++)
            hash = hash_message(setup, &cause->cut->messages[i], hash);
    }
    return hash_text(document_text(step->file->document, asynet_state(step->node)), hash);
}

static void write_message(const struct setup *setup, const struct asynet_message *message, FILE *request)
{
    struct items body = body_text(setup, message);

    fprintf(request, "\"type\":%d,\"from\":%d,\"body\":%.*s", message->type, message->port, body.count,
            body.at);
}

static void write_cut(const struct step *step, const struct asynet_cut *cut, FILE *request)
{
    struct items state = document_text(step->file->document, cut->state);

    fprintf(request, "\"cut\":{\"number\":%d,\"state\":%.*s,\"messages\":[", cut->number, state.count,
            state.at);
    for (int i = 0; i < cut->message_count; i++) {
        fputs(i ? ",{" : "{", request);
        write_message(node_setup(step->node), &cut->messages[i], request);
        putc('}', request);
    }
    fputs("]},", request);
}

static void write_request(const struct step *step)
{
    struct loaded_file *file = step->file;
    const struct cause *cause = step->cause;
    struct items state = document_text(file->document, asynet_state(step->node));
    FILE *request = file->interpreter.request;

    fprintf(request, "{\"do\":\"%s\",\"output\":\"%s\",\"round\":%d,\"state\":%.*s,",
            cause ? cause_names[cause->kind] : "pending", step->is_muted ? "muted" : interpreter_output(),
            asynet_round(step->node), state.count, state.at);
    if (cause && cause->kind == CAUSE_MESSAGE) {
        write_message(node_setup(step->node), &cause->message->view, request);
        putc(',', request);
    }
    if (cause && cause->kind == CAUSE_TIMER)
        fprintf(request, "\"timer\":%d,", cause->timer);
    if (cause && cause->kind == CAUSE_RECORDED)
        write_cut(step, cause->cut, request);
    if (sends_left(step->node))
        fprintf(request, "\"crash_after\":%" PRId64 ",", sends_left(step->node));
    knowledge_write(&file->knowledge, &file->interpreter, step->node);
    for (size_t i = 0; i < file->answers.count; i++)
        fprintf(request, "%s%" PRId64, i ? "," : ",\"answers\":[", file->answers.at[i]);
    fputs(file->answers.count ? "]}" : "}", request);
}

static struct effect read_effect(struct memo *memo, const json_t *json)
{
    const json_t *ports = json_object_get(json, "to"), *body = json_object_get(json, "body");
    struct effect effect = {
        .ports = memo_allocate(memo, json_array_size(ports), sizeof *effect.ports),
        .port_count = json_array_size(ports),
        .after_us = integer_at(json, "after_us"),
        .spread_us = integer_at(json, "spread_us"),
    };

    while (effect.kind < SNAPSHOT && !json_object_get(json, effect_names[effect.kind]))
        effect.kind++;
    effect.type = (int)integer_at(json, effect_names[effect.kind]);
    for (size_t i = 0; i < effect.port_count; i++)
        effect.ports[i] = (asynet_port)json_integer_value(json_array_get(ports, i));
    if (json_is_object(body)) {
        char *text = document_spell(body);

        effect.body = (any_list){memo_copy(memo, text), (int)strlen(text)};
        free(text);
    }
    return effect;
}

static const struct reply *read_reply(const struct step *step, const json_t *json, struct failure *failure)
{
    struct memo *memo = &step->file->memo;
    struct reply *reply = memo_allocate(memo, 1, sizeof *reply);
    const json_t *effects = json_object_get(json, "effects"), *state = json_object_get(json, "state");

    if (json_object_get(json, "ask")) {
        *reply = (struct reply){text_is(json, "ask", "clock") ? ASKS_CLOCK : ASKS_RANDOM,
                                integer_at(json, "below")};
        return reply;
    }
    *reply =
        (struct reply){ENDS, .has_work = flag_at(json, "answer"), .has_printed = flag_at(json, "printed"),
                       .effects = memo_allocate(memo, json_array_size(effects), sizeof *reply->effects),
                       .effect_count = json_array_size(effects)};
    for (size_t i = 0; i < reply->effect_count; i++)
        reply->effects[i] = read_effect(memo, json_array_get(effects, i));
    if (step->cause && !json_is_object(state))
        node_abort(step->node, "Python's answer has no state");
    return !step->cause || (reply->state = state_read(step->file, step->node, state, failure)) ? reply : NULL;
}

static const struct reply *ask_python(struct step *step)
{
    struct loaded_file *file = step->file;
    struct failure failure;

    if (step->is_asking)
        fprintf(file->interpreter.request, "%" PRId64, file->answers.at[file->answers.count - 1]);
    else if (interpreter_begin(&file->interpreter, &failure))
        write_request(step);
    else
        node_abort(step->node, "%s", failure.text);
    step->is_asking = true;

    const json_t *json = interpreter_exchange(&file->interpreter, &failure);
    const struct reply *reply = json ? read_reply(step, json, &failure) : NULL;

    if (!reply)
        node_abort(step->node, "%s", failure.text);
    return reply;
}

/* A step that printed is run again, for it to print again. */
static const struct reply *next_reply(struct step *step, uint64_t key)
{
    const struct reply *reply = step->is_asking ? NULL : memo_find(&step->file->memo, key);

    if (reply && (step->is_muted || !reply->has_printed) &&
        file_remembers(step->file, node_setup(step->node)))
        return reply;
    reply = ask_python(step);
    memo_add(&step->file->memo, key, reply);
    return reply;
}

/* On a real network every step is taken twice, and only the auditor's prints. */
static const struct reply *take_step(struct asynet_node *node, const struct cause *cause)
{
    struct loaded_file *file = file_of(node_setup(node));
    struct step step = {file, node, cause, interpreter_is_muted() || node->stepper->owner.is_audited};
    uint64_t key = hash_request(&step);
    const struct reply *reply;

    memo_make_room(&file->memo);
    file->answers.count = 0;
    while ((reply = next_reply(&step, key))->kind != ENDS) {
        int64_t answer = reply->kind == ASKS_CLOCK ? asynet_clock(node) : asynet_random(node, reply->below);

        PUSH(file->answers, answer);
        key = mix(key, (uint64_t)answer);
    }
    return reply;
}

static void perform(struct asynet_node *node, const struct effect *effect)
{
    const struct setup *setup = node_setup(node);
    bool has_body =
        effect->type >= 0 && effect->type < setup->own_messages && setup->messages[effect->type].record;

    for (size_t i = 0; effect->kind == SEND && i < effect->port_count; i++)
        asynet_send(node, effect->ports[i], effect->type, has_body ? &effect->body : NULL);
    if (effect->kind == SET_TIMER)
        asynet_set_random_timer(node, effect->type, effect->after_us, effect->spread_us);
    if (effect->kind == CANCEL_TIMER)
        asynet_cancel_timer(node, effect->type);
    if (effect->kind == NOTE)
        asynet_note(node, effect->type, &effect->body);
    if (effect->kind == SNAPSHOT)
        asynet_snapshot(node);
}

/* The state comes first, since a crash may cut the effects short. */
static void act(struct asynet_node *node, const struct cause *cause)
{
    const struct reply *reply = take_step(node, cause);

    state_assign(file_of(node_setup(node)), node, reply->state);
    for (size_t i = 0; i < reply->effect_count; i++)
        perform(node, &reply->effects[i]);
}

static bool has_work(struct asynet_node *node)
{
    return node_setup(node)->algorithm->pending && take_step(node, NULL)->has_work;
}

static int descriptor(const struct setup *setup)
{
    return file_of(setup)->interpreter.control;
}

static bool get_ready(const struct setup *setup, struct failure *failure)
{
    return interpreter_begin(&file_of(setup)->interpreter, failure);
}

const struct node_program python_program = {act, has_work, descriptor, get_ready};
