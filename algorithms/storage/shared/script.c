/* Reads a script: lines of NODE [at TIME] ACTION. docs/storage.md has the syntax. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "algorithms/storage/shared/client.h"

#define BLANKS " \t\r"
#define REFUSE_LINE(reader, ...)                                         \
    (asynet_refuse((reader)->run, "script, line %d: %s", (reader)->line, \
                   asynet_text((reader)->run, __VA_ARGS__)),             \
     false)

static const double longest_us = 86400e6;

struct reader {
    struct asynet_run *run;
    const char **names; /* of the nodes */
    const char *at;
    int line;
};

static void skip_blanks_and_comment(struct reader *reader)
{
    reader->at += strspn(reader->at, BLANKS);
    if (*reader->at == '#')
        reader->at += strcspn(reader->at, "\n");
}

/* Of an instruction, or of the whole script. */
static bool is_at_end(const struct reader *reader)
{
    return !*reader->at || *reader->at == ';' || *reader->at == '\n';
}

static bool read_quoted(struct reader *reader, const char **text)
{
    const char *start = reader->at + 1, *end = start + strcspn(start, "\"\n");

    while (end[0] == '"' && end[1] == '"')
        end += 2 + strcspn(end + 2, "\"\n");
    if (*end != '"')
        return REFUSE_LINE(reader, "a double quote is not closed");

    char *copy = asynet_check_scratch(reader->run, (size_t)(end - start) + 1, 1);

    for (*text = copy; start < end; start += *start == '"' ? 2 : 1)
        *copy++ = *start;
    reader->at = end + 1;
    return true;
}

/* Up to one of `ends`, or in double quotes. It is "" at the end of the line. */
static bool read_text(struct reader *reader, const char *ends, const char **text)
{
    skip_blanks_and_comment(reader);
    if (*reader->at == '"')
        return read_quoted(reader, text);

    const char *start = reader->at, *end = start;

    while (!strchr(ends, *reader->at) && !(*reader->at == '#' && end < reader->at))
        if (!strchr(BLANKS, *reader->at++))
            end = reader->at;
    *text = asynet_text(reader->run, "%.*s", (int)(end - start), start);
    return true;
}

/* A word may be followed by one mark, as in "alice: write x = 1". */
static bool read_word(struct reader *reader, const char **word)
{
    if (!read_text(reader, BLANKS ":=;\n", word))
        return false;
    skip_blanks_and_comment(reader);
    if (*reader->at == ':' || *reader->at == '=')
        reader->at++;
    return true;
}

/* In any letter case, but the exact spelling wins. */
static bool read_node(struct reader *reader, asynet_id *node)
{
    const char *name;

    if (!read_word(reader, &name))
        return false;
    *node = ASYNET_NO_NODE;
    for (asynet_id id = 0; id < asynet_nodes(reader->run); id++) {
        bool is_exact = strcmp(name, reader->names[id]) == 0;

        if (is_exact || (*node == ASYNET_NO_NODE && strcasecmp(name, reader->names[id]) == 0))
            *node = id;
    }
    return *node != ASYNET_NO_NODE ||
           REFUSE_LINE(reader, "there is no node \"%s\"; a line begins with one, such as %s", name,
                       reader->names[0]);
}

static bool read_time(struct reader *reader, int64_t *time_us)
{
    static const struct {
        char name[4];
        double factor;
    } units[] = {{"us", 1}, {"µs", 1}, {"ms", 1e3}, {"s", 1e6}, {"sec", 1e6}, {"min", 6e7}};
    const char *word, *unit;
    char *rest;

    if (!read_word(reader, &word))
        return false;

    double number = strtod(word, &rest);
    struct reader after_number = *reader;

    unit = rest;
    if (!*unit && !read_word(reader, &unit))
        return false;
    for (size_t i = 0; rest != word && i < sizeof units / sizeof *units; i++)
        if (strcasecmp(unit, units[i].name) == 0 && number >= 0 && number * units[i].factor <= longest_us) {
            *time_us = (int64_t)(number * units[i].factor);
            return true;
        }
    *reader = after_number;
    return strcmp(word, "0") == 0 ||
           REFUSE_LINE(reader, "\"%s\" is no time of up to a day; write 250us, 10ms or 2s", word);
}

static bool keep(struct reader *reader, const char *what, const char *text, char *place, size_t size)
{
    if (strlen(text) >= size)
        return REFUSE_LINE(reader, "the %s is longer than %zu bytes", what, size - 1);
    memcpy(place, text, strlen(text) + 1);
    return true;
}

static bool read_operation(struct reader *reader, enum action action, struct operation *operation)
{
    const char *key, *value = "";

    if (!read_word(reader, &key) || (action != ACTION_READ && !read_text(reader, ";\n", &value)))
        return false;
    if (!*key)
        return REFUSE_LINE(reader, "%s needs a key", action_names[action]);
    if (action == ACTION_WRITE && !*value)
        return REFUSE_LINE(reader, "write needs a value after the key %s", key);
    operation->function = action == ACTION_WRITE ? OPERATION_WRITE : OPERATION_READ;
    return keep(reader, "key", key, operation->key, KEY_BYTES) &&
           keep(reader, "value", value, operation->value, VALUE_BYTES);
}

static bool read_instruction(struct reader *reader, struct instruction *instruction)
{
    const char *verb, *extra;

    if (!read_node(reader, &instruction->node) || !read_word(reader, &verb))
        return false;
    if (strcasecmp(verb, "at") == 0 && !(read_time(reader, &instruction->at_us) && read_word(reader, &verb)))
        return false;
    while (action_names[instruction->action] && strcasecmp(verb, action_names[instruction->action]) != 0)
        instruction->action++;
    if (!action_names[instruction->action])
        return REFUSE_LINE(reader, "\"%s\" is none of read, write, await and wait", verb);
    if (instruction->action == ACTION_WAIT
            ? !read_time(reader, &instruction->wait_us)
            : !read_operation(reader, instruction->action, &instruction->operation))
        return false;
    skip_blanks_and_comment(reader);
    return is_at_end(reader) ||
           (read_text(reader, ";\n", &extra) && REFUSE_LINE(reader, "\"%s\" is left over after the %s", extra,
                                                            action_names[instruction->action]));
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
static bool match_await(struct reader *reader, struct instruction *await, struct instruction **same_key,
                        int count)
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
        return REFUSE_LINE(reader, "no line writes %s%s%s, so the await would never end",
                           await->operation.key, *wanted ? " = " : "", wanted);
    memcpy(wanted, match, VALUE_BYTES);
    return true;
}

static void unify_spelling(struct reader *reader, struct instruction *instructions, int count)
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
    struct reader reader = {.run = run, .line = 1};
    int operations = 0;

    if (!workload->script.count)
        return;
    reader.at = asynet_text(run, "%.*s", workload->script.count, workload->script.at);
    if (strncmp(reader.at, "\xef\xbb\xbf", 3) == 0) /* a byte order mark */
        reader.at += 3;
    reader.names = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *reader.names);
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        reader.names[id] = asynet_name(run, id);
    asynet_clear(&workload->instructions);
    while (*reader.at) {
        struct instruction instruction = {.line = reader.line};

        skip_blanks_and_comment(&reader);
        if (is_at_end(&reader)) {
            reader.line += *reader.at == '\n';
            reader.at += *reader.at != '\0';
            continue;
        }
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
