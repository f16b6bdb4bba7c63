/* Makes an algorithm's tables from Python's description of a file. */
#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "drivers/python/checks.h"
#include "drivers/python/state.h"
#include "engine/scenario/settings.h"
#include "engine/values/document.h"

enum { TEXT_SETTING_BYTES = 1024 };

/* In the order of their enums, and of their bits. */
static const char *const graphs[] = {"undirected", "strongly-connected", "ring", "complete", NULL};
static const char *const timings[] = {"asynchronous", "timeouts", "rounds", "timed-rounds", NULL};
static const char *const faults[] = {"crashes", "restarts", "partitions", "traitors", "raw-channel", NULL};

static const char *text_or_null(const json_t *object, const char *key)
{
    return *text_at(object, key) ? text_at(object, key) : NULL;
}

static bool has_word(const json_t *list, const char *word)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (strcmp(text_of(json_array_get(list, i)), word) == 0)
            return true;
    return false;
}

/* With room for the entry of zeros that ends it. */
static void *make_table(struct loaded_file *file, const json_t *list, size_t size)
{
    return arena_allocate(&file->arena, json_array_size(list) + 1, size);
}

static const struct asynet_record *make_body(struct loaded_file *file, const json_t *names,
                                             const json_t *forgeable)
{
    struct asynet_field *members = make_table(file, names, sizeof *members),
                        *fields = arena_allocate(&file->arena, 2, sizeof *fields);
    struct asynet_record *records = arena_allocate(&file->arena, 2, sizeof *records);

    for (size_t i = 0; i < json_array_size(names); i++) {
        members[i].name = text_of(json_array_get(names, i));
        members[i].forgeable = has_word(forgeable, members[i].name);
    }
    records[0] = (struct asynet_record){0, members};
    fields[0] = document_field(&records[0], 0);
    records[1] = (struct asynet_record){sizeof(any_list), fields};
    return &records[1];
}

static void declare_messages(struct loaded_file *file)
{
    const json_t *list = json_object_get(file->description, "messages");
    struct asynet_message_type *types = make_table(file, list, sizeof *types);
    size_t i;
    json_t *item;

    json_array_foreach (list, i, item) {
        const json_t *names = json_object_get(item, "fields");

        types[i] =
            (struct asynet_message_type){text_at(item, "name"), .background = flag_at(item, "background")};
        if (json_array_size(names))
            types[i].record = make_body(file, names, json_object_get(item, "forgeable"));
    }
    file->public.algorithm.messages = types;
}

static void declare_timers_and_notes(struct loaded_file *file)
{
    const json_t *timer_list = json_object_get(file->description, "timers"),
                 *note_list = json_object_get(file->description, "notes");
    struct asynet_timer_type *timers = make_table(file, timer_list, sizeof *timers);
    struct asynet_note_type *notes = make_table(file, note_list, sizeof *notes);
    size_t i;
    json_t *item;

    json_array_foreach (timer_list, i, item)
        timers[i] =
            (struct asynet_timer_type){text_at(item, "name"), .background = flag_at(item, "background")};
    json_array_foreach (note_list, i, item)
        notes[i] = (struct asynet_note_type){text_of(item), make_body(file, NULL, NULL)};
    file->public.algorithm.timers = timers;
    file->public.algorithm.notes = notes;
}

static struct asynet_field make_setting(struct loaded_file *file, const json_t *item)
{
    const json_t *choices = json_object_get(item, "choices");
    const char **labels = make_table(file, choices, sizeof *labels);
    struct asynet_field field = {text_at(item, "name"), .size = sizeof(int64_t),
                                 .help = text_at(item, "help"), .initial = text_at(item, "default")};

    for (size_t i = 0; i < json_array_size(choices); i++)
        labels[i] = text_of(json_array_get(choices, i));
    if (*labels) {
        field.type = ASYNET_ENUM;
        field.labels = labels;
    } else if (text_is(item, "type", "str")) {
        field.type = ASYNET_TEXT;
        field.size = TEXT_SETTING_BYTES;
    } else if (text_is(item, "type", "bool")) {
        field.type = ASYNET_BOOL;
        field.size = sizeof(bool);
    } else if (text_is(item, "type", "float")) {
        field.type = ASYNET_REAL;
    } else {
        field.least = -ASYNET_NONE + 1;
    }
    return field;
}

static void declare_settings(struct loaded_file *file)
{
    const json_t *list = json_object_get(file->description, "settings");
    struct asynet_field *fields = make_table(file, list, sizeof *fields);
    struct asynet_record *record = arena_allocate(&file->arena, 1, sizeof *record);

    record->fields = fields;
    for (size_t i = 0; i < json_array_size(list); i++) {
        fields[i] = make_setting(file, json_array_get(list, i));
        fields[i].offset = record->size;
        record->size += (size_t)most((int64_t)fields[i].size, sizeof(int64_t));
    }
    file->public.algorithm.settings = record->size ? record : NULL;
}

static bool declare_model(const json_t *description, struct asynet_model *model, struct failure *failure)
{
    int graph, timing, fault;
    size_t i;
    json_t *word;

    if (!parse_choice(text_at(description, "graph"), graphs, &graph, failure))
        return WITHIN(failure, "graph");
    if (!parse_choice(text_at(description, "timing"), timings, &timing, failure))
        return WITHIN(failure, "timing");
    *model = (struct asynet_model){(enum asynet_graph)graph, (enum asynet_timing)timing};
    json_array_foreach (json_object_get(description, "tolerates"), i, word) {
        if (!parse_choice(text_of(word), faults, &fault, failure))
            return WITHIN(failure, "tolerates");
        model->tolerates |= 1U << fault;
    }
    return true;
}

static bool declare_problem(struct loaded_file *file, const struct problem *problems, struct failure *failure)
{
    const char *name = text_or_null(file->description, "problem");

    if (name && !(file->problem = problem_choose(problems, name, &file->public.algorithm, failure)))
        return WITHIN(failure, "problem");
    file->public.algorithm.problem = name ? file->problem->checks : NULL;
    return true;
}

/* The program calls no handler of the table. These only say that the file has one. */
static bool has_pending(struct asynet_node *node)
{
    abort();
}

static void has_recorded(struct asynet_node *node, const struct asynet_cut *cut)
{
    abort();
}

static bool declare_algorithm(struct loaded_file *file, const struct problem *problems,
                              struct failure *failure)
{
    const json_t *description = file->description, *handlers = json_object_get(description, "handlers");

    file->public.algorithm = (struct asynet_algorithm){
        .name = text_at(description, "name"),
        .summary = text_or_null(description, "summary"),
        .idea = text_or_null(description, "idea"),
        .sample = text_or_null(description, "sample"),
        .inputs_below = integer_at(description, "inputs_below"),
        .causal = flag_at(description, "causal"),
        .pending = has_word(handlers, "pending") ? has_pending : NULL,
        .recorded = has_word(handlers, "recorded") ? has_recorded : NULL,
    };
    declare_messages(file);
    declare_timers_and_notes(file);
    declare_settings(file);
    return declare_model(description, &file->public.algorithm.model, failure) &&
           state_declare(file, failure) && declare_problem(file, problems, failure);
}

/* A file whose tables are refused is kept too, as its server is ended when the program is. */
const struct python_file *python_load(struct python_request request, struct failure *failure)
{
    struct loaded_file *file = allocate(1, sizeof *file);

    if (!(file->description = interpreter_start(&file->interpreter, request, failure))) {
        free(file);
        return NULL;
    }
    file->public.impurity = text_or_null(file->description, "impurity");
    file->public.reads_weights = flag_at(file->description, "weighted");
    file->asks_for_cuts = flag_at(file->description, "cuts");
    if ((!request.problems || declare_algorithm(file, request.problems, failure)) &&
        checks_declare(file, failure))
        return &file->public;
    failure_prefix(failure, "%s", request.name);
    return NULL;
}
