#include "history/edn.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DELIMITERS " \t\r\n,;\"()[]{}"

void edn_skip(struct edn_reader *reader)
{
    for (;; reader->at++) {
        if (*reader->at == ';')
            reader->at += strcspn(reader->at, "\r\n");
        if (*reader->at == '\n' || (*reader->at == '\r' && reader->at[1] != '\n'))
            reader->line++;
        else if (*reader->at != ' ' && *reader->at != ',' && *reader->at != '\t' && *reader->at != '\r')
            return;
    }
}

static bool read_string(struct edn_reader *reader, struct edn *value, struct failure *failure)
{
    const char *end = ++reader->at;

    for (; *end != '"'; end += 1 + (*end == '\\' && end[1]))
        if (!*end)
            return REFUSE(failure, "a string is not closed");

    char *text = arena_allocate(&reader->arena, (size_t)(end - reader->at) + 1, 1);

    for (value->text = text; reader->at < end; reader->at++) {
        bool escaped = *reader->at == '\\';

        reader->at += escaped;
        reader->line += *reader->at == '\n';
        *text++ = (char)(escaped && *reader->at == 'n'   ? '\n'
                         : escaped && *reader->at == 't' ? '\t'
                                                         : *reader->at);
    }
    reader->at++;
    return true;
}

static struct edn *read_at(struct edn_reader *reader, int depth, struct failure *failure);

static bool read_collection(struct edn_reader *reader, struct edn *value, int depth, struct failure *failure)
{
    char closing = (char)(*reader->at == '(' ? ')' : *reader->at + 2);

    if (depth == EDN_NESTING_LIMIT)
        return REFUSE(failure, "values nest more than %d deep", EDN_NESTING_LIMIT);
    value->bracket = *reader->at++;
    for (struct edn **last = &value->first; edn_skip(reader), *reader->at != closing;
         last = &(*last)->next, value->count++) {
        if (!*reader->at)
            return REFUSE(failure, "a %c is not closed", value->bracket);
        if (!(*last = read_at(reader, depth + 1, failure)))
            return false;
    }
    reader->at++;
    return true;
}

static struct edn *read_at(struct edn_reader *reader, int depth, struct failure *failure)
{
    struct edn *value = arena_allocate(&reader->arena, 1, sizeof *value);

    for (edn_skip(reader); *reader->at == '#'; edn_skip(reader))
        reader->at += strcspn(reader->at, DELIMITERS);
    if (*reader->at == '"')
        return read_string(reader, value, failure) ? value : NULL;
    if (*reader->at && strchr("([{", *reader->at))
        return read_collection(reader, value, depth, failure) ? value : NULL;

    size_t length = strcspn(reader->at, DELIMITERS);

    if (!length) {
        failure_set(failure, STATUS_BAD_INPUT, *reader->at ? "a %c closes nothing" : "a value is missing",
                    *reader->at);
        return NULL;
    }
    if (length != 3 || strncmp(reader->at, "nil", 3) != 0)
        value->text = memcpy(arena_allocate(&reader->arena, length + 1, 1), reader->at, length);
    reader->at += length;
    return value;
}

struct edn *edn_read(struct edn_reader *reader, struct failure *failure)
{
    return read_at(reader, 0, failure);
}

static void write_value(const struct edn *value, FILE *file)
{
    fputs(value->bracket ? "[" : value->text ? value->text : "nil", file);
    for (const struct edn *item = value->first; item; item = item->next) {
        write_value(item, file);
        fputs(item->next ? " " : "", file);
    }
    fputs(value->bracket ? "]" : "", file);
}

const char *edn_text(const struct edn *value, struct arena *arena)
{
    if (!value || !value->bracket)
        return value ? value->text : NULL;

    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);

    write_value(value, file);
    fclose(file);

    const char *kept = arena_format(arena, "%s", text);

    free(text);
    return kept;
}
