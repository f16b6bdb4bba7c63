#include "history/formats/edn.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define DELIMITERS " \t\f\r\n,;\"()[]{}"

static bool is_one_of(char character, const char *characters)
{
    return character && strchr(characters, character);
}

void edn_skip(struct edn_reader *reader)
{
    for (;; reader->at++) {
        if (*reader->at == ';')
            reader->at += strcspn(reader->at, "\r\n");
        if (*reader->at == '\n' || (*reader->at == '\r' && reader->at[1] != '\n'))
            reader->line++;
        else if (*reader->at != ',' && !isspace((unsigned char)*reader->at))
            return;
    }
}

static const char *take(struct edn_reader *reader, size_t length)
{
    reader->at += length;
    return memcpy(arena_allocate(&reader->arena, length + 1, 1), reader->at - length, length);
}

/* The number in \uXXXX, or -1. */
static long escaped_code(const char *at)
{
    char digits[5] = {0};

    if (at[0] != '\\' || at[1] != 'u')
        return -1;
    for (int i = 0; i < 4; i++)
        if (!isxdigit((unsigned char)(digits[i] = at[2 + i])))
            return -1;
    return strtol(digits, NULL, 16);
}

/* Turns \uXXXX, or two that are halves of one character, into UTF-8, and returns its end. A zero takes two
 * bytes, as in Java, so that it does not end the text. */
static char *read_code(struct edn_reader *reader, char *text)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    long code = escaped_code(reader->at), low = escaped_code(reader->at += strlen("\\uXXXX"));

    if (code >= 0xd800 && code < 0xdc00 && low >= 0xdc00 && low < 0xe000) {
        code = 0x10000 + (code - 0xd800) * 0x400 + (low - 0xdc00);
        reader->at += strlen("\\uXXXX");
    }

    int following = (!code || code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

    *text++ = (char)(leads[following] | code >> 6 * following);
    while (following--)
        *text++ = (char)(0x80 | (code >> 6 * following & 0x3f));
    return text;
}

static bool read_string(struct edn_reader *reader, struct edn *value, struct failure *failure)
{
    static const char letters[] = "ntrbf\\\"/'", meanings[] = "\n\t\r\b\f\\\"/'";
    const char *end = ++reader->at;

    for (; *end != '"'; end += 1 + (*end == '\\' && end[1]))
        if (!*end)
            return REFUSE(failure, "a string is not closed");

    char *text = arena_allocate(&reader->arena, (size_t)(end - reader->at) + 1, 1);

    *value = (struct edn){EDN_STRING, text};
    while (reader->at < end) {
        if (escaped_code(reader->at) >= 0) {
            text = read_code(reader, text);
        } else if (*reader->at == '\\' && is_one_of(reader->at[1], letters)) {
            *text++ = meanings[strchr(letters, reader->at[1]) - letters];
            reader->at += 2;
        } else {
            reader->line += *reader->at == '\n';
            *text++ = *reader->at++;
        }
    }
    reader->at++;
    return true;
}

/* A character has several spellings, as \u0020 and \space, and gets one of them. */
static bool read_character(struct edn_reader *reader, struct edn *value, struct failure *failure)
{
    static const char *const names[] = {"newline", "return", "space", "tab", "formfeed", "backspace"};
    static const char named[] = "\n\r \t\f\b";
    char bytes[5] = {0};
    const char *name = bytes;

    if (!reader->at[1] || isspace((unsigned char)reader->at[1]))
        return REFUSE(failure, "a \\ needs a character after it");
    if (escaped_code(reader->at) >= 0)
        read_code(reader, bytes);
    else
        name = take(reader, 2 + strcspn(reader->at + 2, DELIMITERS "\\")) + 1;
    if (is_one_of(*name, named))
        name = names[strchr(named, *name) - named];
    *value = (struct edn){EDN_WORD, arena_format(&reader->arena, "\\%s", name)};
    return true;
}

static bool read_word(struct edn_reader *reader, struct edn *value, struct failure *failure)
{
    const char *word = take(reader, strcspn(reader->at, DELIMITERS));

    if (!*word)
        return *reader->at ? REFUSE(failure, "a %c closes nothing", *reader->at)
                           : REFUSE(failure, "a value is missing");
    for (const char *at = word; *at; at++)
        if ((unsigned char)*at < ' ')
            return REFUSE(failure, "a control character stands in a value; save the file as plain text");
    if (strcmp(word, "nil") != 0)
        *value = (struct edn){EDN_WORD, word};
    return true;
}

/* Before version 1.7, Clojure printed a Java object as #<Class whatever it says of itself>. */
static bool read_java_object(struct edn_reader *reader, struct edn *value, struct failure *failure)
{
    size_t length = 2;

    for (int open = 1; open; length++) {
        if (!reader->at[length])
            return REFUSE(failure, "a #< is not closed");
        open += (reader->at[length] == '<') - (reader->at[length] == '>');
        reader->line += reader->at[length] == '\n';
    }
    *value = (struct edn){EDN_WORD, take(reader, length)};
    return true;
}

static struct edn *read_at(struct edn_reader *reader, int depth, struct failure *failure);

static bool skip_discarded(struct edn_reader *reader, int depth, struct failure *failure)
{
    for (edn_skip(reader); reader->at[0] == '#' && reader->at[1] == '_'; edn_skip(reader)) {
        reader->at += 2;
        if (!read_at(reader, depth + 1, failure))
            return false;
    }
    return true;
}

static bool read_collection(struct edn_reader *reader, struct edn *value, int depth, struct failure *failure)
{
    bool set = *reader->at == '#';
    char opening = reader->at[set];
    const char *closing = opening == '(' ? ")" : opening == '[' ? "]" : "}";

    value->kind = set ? EDN_SET : opening == '{' ? EDN_MAP : EDN_SEQUENCE;
    reader->at += set + 1;
    for (struct edn **last = &value->first; skip_discarded(reader, depth, failure); last = &(*last)->next) {
        if (*reader->at == *closing) {
            reader->at++;
            return true;
        }
        if (!*reader->at)
            return REFUSE(failure, "a %c is not closed", opening);
        if (!(*last = read_at(reader, depth + 1, failure)))
            return false;
        value->count++;
    }
    return false;
}

/* #:user{:name 1, :_/age 2} is short for {:user/name 1, :age 2}. */
static void qualify_keys(struct edn *map, const char *space, struct arena *arena)
{
    for (struct edn *key = map->first; key && key->next; key = key->next->next) {
        bool keyword = key->kind == EDN_WORD && *key->text == ':';

        if (!keyword && !edn_is_symbol(key))
            continue;

        const char *colon = keyword ? ":" : "", *name = key->text + keyword;

        if (strncmp(name, "_/", 2) == 0)
            key->text = arena_format(arena, "%s%s", colon, name + 2);
        else if (!strchr(name, '/'))
            key->text = arena_format(arena, "%s%s/%s", colon, space, name);
    }
}

/* A pattern, #"…", counts as a string with the tag #. */
static bool read_tagged(struct edn_reader *reader, struct edn *value, int depth, struct failure *failure)
{
    const char *tag = take(reader, strcspn(reader->at, DELIMITERS));
    struct edn *tagged = read_at(reader, depth + 1, failure);

    if (!tagged)
        return false;
    *value = (struct edn){EDN_TAGGED, tag, 1, tagged};
    if (tag[1] == ':' && tagged->kind == EDN_MAP) {
        qualify_keys(tagged, tag + 2, &reader->arena);
        *value = *tagged;
    }
    return true;
}

static bool read_value(struct edn_reader *reader, struct edn *value, int depth, struct failure *failure)
{
    if (depth > EDN_NESTING_LIMIT)
        return REFUSE(failure, "values nest more than %d deep", EDN_NESTING_LIMIT);
    if (!skip_discarded(reader, depth, failure))
        return false;

    const char *at = reader->at;

    if (*at == '"')
        return read_string(reader, value, failure);
    if (*at == '\\')
        return read_character(reader, value, failure);
    if (is_one_of(*at, "([{") || (*at == '#' && at[1] == '{'))
        return read_collection(reader, value, depth, failure);
    if (*at == '#' && at[1] == '<')
        return read_java_object(reader, value, failure);
    if (*at == '#' && (isalpha((unsigned char)at[1]) || is_one_of(at[1], ":\"")))
        return read_tagged(reader, value, depth, failure);
    return read_word(reader, value, failure);
}

static struct edn *read_at(struct edn_reader *reader, int depth, struct failure *failure)
{
    struct edn *value = arena_allocate(&reader->arena, 1, sizeof *value);

    return read_value(reader, value, depth, failure) ? value : NULL;
}

bool edn_skip_discarded(struct edn_reader *reader, struct failure *failure)
{
    return skip_discarded(reader, 0, failure);
}

struct edn *edn_read(struct edn_reader *reader, struct failure *failure)
{
    return read_at(reader, 0, failure);
}

const struct edn *edn_untagged(const struct edn *value)
{
    while (value && value->kind == EDN_TAGGED)
        value = value->first;
    return value;
}

bool edn_is_symbol(const struct edn *value)
{
    return value->kind == EDN_WORD && !is_one_of(*value->text, ":#\\") &&
           !isdigit((unsigned char)value->text[is_one_of(*value->text, "+-")]) &&
           !TEXT_IS_ANY(value->text, "true", "false");
}
