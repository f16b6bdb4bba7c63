/* Reads the script of a store's clients. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "algorithms/common/script.h"
#include "algorithms/storage/shared/client.h"

static bool keep(struct script_reader *reader, const char *what, const char *text, char *place, size_t size)
{
    if (strlen(text) >= size)
        return SCRIPT_REFUSE(reader, "the %s is longer than %zu bytes", what, size - 1);
    memcpy(place, text, strlen(text) + 1);
    return true;
}

static bool read_operation(struct script_reader *reader, enum action action, struct operation *operation)
{
    const char *key, *value = "";

    if (!script_read_word(reader, &key) ||
        (action != ACTION_READ && !script_read_text(reader, ";\n", &value)))
        return false;
    if (!*key)
        return SCRIPT_REFUSE(reader, "%s needs a key", action_names[action]);
    if (action == ACTION_WRITE && !*value)
        return SCRIPT_REFUSE(reader, "write needs a value after the key %s", key);
    operation->function = action == ACTION_WRITE ? OPERATION_WRITE : OPERATION_READ;
    return keep(reader, "key", key, operation->key, KEY_BYTES) &&
           keep(reader, "value", value, operation->value, VALUE_BYTES);
}

static bool read_instruction(struct script_reader *reader, struct instruction *instruction)
{
    const char *verb;

    if (!script_begin_line(reader, &instruction->node, &instruction->at_us, &verb))
        return false;
    while (action_names[instruction->action] && strcasecmp(verb, action_names[instruction->action]) != 0)
        instruction->action++;
    if (!action_names[instruction->action])
        return SCRIPT_REFUSE(reader, "\"%s\" is none of read, write, await and wait", verb);
    if (instruction->action == ACTION_WAIT
            ? !script_read_time(reader, &instruction->wait_us)
            : !read_operation(reader, instruction->action, &instruction->operation))
        return false;
    return script_end_line(reader, action_names[instruction->action]);
}

/* By key in any letter case, then in the script's order. */
static int compare_keys(const void *left, const void *right)
{
    const struct instruction *a = *(struct instruction *const *)left,
                             *b = *(struct instruction *const *)right;
    int order = strcasecmp(a->operation.key, b->operation.key);

    return order ? order : (a > b) - (a < b);
}

/* Gives an await the spelling of the write that it means. One that no write can end is a slip. */
static bool match_await(struct script_reader *reader, struct instruction *await,
                        struct instruction **same_key, int count)
{
    char *wanted = await->operation.value;
    const char *match = NULL;

    for (int i = 0; i < count; i++) {
        const char *value = same_key[i]->operation.value;

        if (same_key[i]->action != ACTION_WRITE)
            continue;
        if (!*wanted || strcmp(value, wanted) == 0)
            return true;
        if (strcasecmp(value, wanted) == 0)
            match = value;
    }
    reader->line = await->line;
    if (!match)
        return SCRIPT_REFUSE(reader, "no line writes %s%s%s, so the await would never end",
                             await->operation.key, *wanted ? " = " : "", wanted);
    memcpy(wanted, match, VALUE_BYTES);
    return true;
}

static void unify_spelling(struct script_reader *reader, struct instruction *instructions, int count)
{
    struct instruction **sorted = asynet_check_scratch(reader->run, (size_t)count, sizeof *sorted);

    for (int i = 0; i < count; i++)
        sorted[i] = &instructions[i];
    qsort(sorted, (size_t)count, sizeof *sorted, compare_keys);
    for (int first = 0, end; first < count; first = end) {
        const char *key = sorted[first]->operation.key;

        for (end = first + 1; end < count && strcasecmp(sorted[end]->operation.key, key) == 0; end++)
            memcpy(sorted[end]->operation.key, key, KEY_BYTES);
        for (int i = first; i < end; i++)
            if (sorted[i]->action == ACTION_AWAIT &&
                !match_await(reader, sorted[i], sorted + first, end - first))
                return;
    }
}

void script_configure(struct asynet_run *run, void *settings)
{
    struct workload *workload = settings;
    int operations = 0;

    if (!workload->script.count)
        return;

    struct script_reader reader = script_open(run, workload->script.at, workload->script.count);

    asynet_clear(&workload->instructions);
    while (script_next_line(&reader)) {
        struct instruction instruction = {.line = reader.line};

        if (!read_instruction(&reader, &instruction))
            return;
        operations += instruction.action != ACTION_WAIT;
        asynet_append(&workload->instructions, &instruction);
    }
    if (operations)
        unify_spelling(&reader, workload->instructions.at, workload->instructions.count);
    else
        asynet_refuse(run, "the script has no operation; write one such as: %s write x 1", reader.names[0]);
}
