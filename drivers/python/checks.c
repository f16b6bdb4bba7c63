#include "drivers/python/checks.h"

#include <inttypes.h>

#include "base/json.h"
#include "drivers/guard.h"
#include "engine/run/run.h"
#include "engine/values/document.h"
#include "engine/values/value_json.h"

enum {
    INDEX_SHIFT = 16, /* above its flags, a property holds its place among all checks */
    /* An invariant is given every node after every step. A run that is larger gets it only at its end. */
    MOST_NODES = 500,
    MOST_VISITS = 1000000,
    MOST_WITNESSES = 8,
};

struct check {
    struct loaded_file *file;
    size_t index; /* in its file */
    const char *name;
    bool is_settled;
};

struct judgement {
    bool answer, has_printed;
    const char *why;
    asynet_id witnesses[MOST_WITNESSES];
    size_t witness_count;
};

struct call {
    struct asynet_run *run;
    const struct check *check;
    const struct judgement *judgement; /* NULL after a failure */
};

static VECTOR(struct check) checks;

static uint64_t hash_node(const struct loaded_file *file, const struct asynet_run *run, asynet_id id)
{
    const struct setup *setup = run->world.setup;
    const struct asynet_record *record = setup->algorithm->state;
    uint64_t health =
        asynet_has_started(run, id) + 2U * asynet_is_up(run, id) + 4U * asynet_is_correct(run, id);

    for (asynet_port port = 0; file->asks_for_cuts && port < asynet_degree(asynet_node(run, id)); port++)
        health = mix(health, asynet_is_cut(run, id, port));
    return setup->program == &python_program
               ? field_hash(file_of(setup)->document, asynet_state_of(run, id), (struct extent){0}, health)
               : value_hash(record, asynet_state_of(run, id), setup_extent_at(setup, id), health);
}

static void write_cuts(const struct asynet_run *run, asynet_id id, FILE *request)
{
    fputs(",\"cut\":[", request);
    for (asynet_port port = 0; port < asynet_degree(asynet_node(run, id)); port++)
        fprintf(request, "%s%d", port ? "," : "", asynet_is_cut(run, id, port));
    putc(']', request);
}

/* A state in C is given as a result shows it. */
static void write_node(struct loaded_file *file, const struct asynet_run *run, asynet_id id)
{
    const struct setup *setup = run->world.setup;
    FILE *request = file->interpreter.request;

    knowledge_write(&file->knowledge, &file->interpreter, asynet_node(run, id));
    fprintf(request, ",\"started\":%d,\"up\":%d,\"correct\":%d", asynet_has_started(run, id),
            asynet_is_up(run, id), asynet_is_correct(run, id));
    if (file->asks_for_cuts)
        write_cuts(run, id, request);
    if (setup->program == &python_program) {
        struct items state = document_text(file_of(setup)->document, asynet_state_of(run, id));

        fprintf(request, ",\"state\":%.*s", state.count, state.at);
        return;
    }

    json_t *shown = value_to_json(setup->algorithm->state, asynet_state_of(run, id), &setup->topology, id);

    fputs(",\"shown\":", request);
    json_dumpf(shown, request, JSON_COMPACT);
    json_decref(shown);
}

/* Only the nodes that have changed are told of. */
static void write_request(const struct check *check, const struct asynet_run *run)
{
    struct loaded_file *file = check->file;
    struct told *told = knowledge_told(&file->knowledge, &file->interpreter, run->world.setup);
    FILE *request = file->interpreter.request;
    const json_t *constants = run->world.setup->program == &python_program
                                  ? json_object_get(file_of(run->world.setup)->description, "constants")
                                  : NULL;

    fprintf(request, "{\"do\":\"check\",\"check\":%zu,\"output\":\"%s\",\"size\":%d", check->index,
            interpreter_output(), asynet_nodes(run));
    if (constants && !file->document && !told[0].state) {
        fputs(",\"constants\":", request);
        json_dumpf(constants, request, JSON_COMPACT);
    }
    fputs(",\"nodes\":[", request);
    for (asynet_id id = 0, count = 0; id < asynet_nodes(run); id++) {
        uint64_t hash = hash_node(file, run, id) | 1;

        if (told[id].state == hash)
            continue;
        told[id].state = hash;
        fputs(count++ ? ",{" : "{", request);
        write_node(file, run, id);
        putc('}', request);
    }
    fputs("]}", request);
}

static const struct judgement *read_judgement(struct memo *memo, const json_t *reply)
{
    struct judgement *judgement = memo_allocate(memo, 1, sizeof *judgement);
    const json_t *witnesses = json_object_get(reply, "witnesses");

    *judgement = (struct judgement){flag_at(reply, "answer"), flag_at(reply, "printed"),
                                    memo_copy(memo, text_at(reply, "why"))};
    for (size_t i = 0; i < json_array_size(witnesses) && i < MOST_WITNESSES; i++)
        judgement->witnesses[judgement->witness_count++] =
            (asynet_id)json_integer_value(json_array_get(witnesses, i));
    return judgement;
}

static void ask_python(void *context)
{
    struct call *call = context;
    struct loaded_file *file = call->check->file;

    if (!interpreter_begin(&file->interpreter, call->run->failure))
        return;
    write_request(call->check, call->run);

    const json_t *reply = interpreter_exchange(&file->interpreter, call->run->failure);

    call->judgement = reply ? read_judgement(&file->memo, reply) : NULL;
}

/* NULL once the run has failed. */
static const struct judgement *judge(struct asynet_run *run, const struct check *check)
{
    struct loaded_file *file = check->file;
    uint64_t key = mix(~knowledge_hash(&file->knowledge, run->world.setup), check->index);

    if (run->failed)
        return NULL;
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        key = mix(key, hash_node(file, run, id));
    memo_make_room(&file->memo);

    const struct judgement *known = memo_find(&file->memo, key);
    struct call call = {run, check};

    if (known && (interpreter_is_muted() || !known->has_printed) && file_remembers(file, run->world.setup))
        return known;
    if (!guard_call(world_lend_stepper(&run->world), ask_python, &call, run->failure) || !call.judgement) {
        run_blame_check(run, check->name);
        return NULL;
    }
    memo_add(&file->memo, key, call.judgement);
    return call.judgement;
}

static void check_now(struct asynet_run *run)
{
    const struct judgement *judgement =
        judge(run, &checks.at[run->verdicts.at[run->current].property.flags >> INDEX_SHIFT]);

    if (!judgement || judgement->answer)
        return;
    for (size_t i = 0; i < judgement->witness_count; i++)
        asynet_name(run, judgement->witnesses[i]);
    asynet_violated(run, "%s", judgement->why);
}

static void check_step(struct asynet_run *run)
{
    if (asynet_nodes(run) > MOST_NODES || asynet_nodes(run) * run->world.step.number > MOST_VISITS)
        asynet_undecided(run, "checked only before step %" PRId64 " and at the end, as the run is too large",
                         run->world.step.number);
    else if (!run->world.unstarted)
        check_now(run);
}

/* A crash is no step, so the last state may not have been seen. */
static void check_last_state(struct asynet_run *run)
{
    if (run->world.unstarted)
        asynet_undecided(run, "the run was stopped before all nodes had started");
    else
        check_now(run);
}

static bool settled(struct asynet_run *run)
{
    const struct check *check = checks.at;

    if (run->world.unstarted)
        return false;
    while (check->file != file_of(run->world.setup) || !check->is_settled)
        check++;

    const struct judgement *judgement = judge(run, check);

    return !judgement || judgement->answer;
}

bool checks_declare(struct loaded_file *file, struct failure *failure)
{
    struct asynet_algorithm *algorithm = &file->public.algorithm;
    const json_t *list = json_object_get(file->description, "checks");
    struct asynet_property *properties =
        arena_allocate(&file->arena, json_array_size(list) + 1, sizeof *properties);
    size_t i, count = 0;
    json_t *item;

    json_array_foreach (list, i, item) {
        struct check check = {file, i, text_at(item, "name"), text_is(item, "kind", "settled")};
        unsigned flags = (unsigned)checks.count << INDEX_SHIFT | ASYNET_STATES_ONLY;

        PUSH(checks, check);
        if (check.is_settled && (algorithm->settled || !file->document))
            return REFUSE(failure,
                          "@settled says when an algorithm is done, so it stands once, in that file");
        if (check.is_settled)
            algorithm->settled = settled;
        else if (text_is(item, "kind", "invariant"))
            properties[count++] = (struct asynet_property){check.name, text_at(item, "statement"), check_step,
                                                           check_last_state, flags};
        else
            properties[count++] = (struct asynet_property){check.name, text_at(item, "statement"), NULL,
                                                           check_now, flags | ASYNET_LIVENESS};
    }
    algorithm->checks.properties = count ? properties : NULL;
    return count || file->document || REFUSE(failure, "it has no function under @invariant or @at_end");
}
