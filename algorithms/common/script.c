#include "algorithms/common/script.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r"

static const double longest_us = 86400e6;

static void skip_blanks_and_comment(struct script_reader *reader)
{
    reader->at += strspn(reader->at, BLANKS);
    if (*reader->at == '#')
        reader->at += strcspn(reader->at, "\n");
}

/* Of an instruction, or of the whole script. */
static bool is_at_end(const struct script_reader *reader)
{
    return !*reader->at || *reader->at == ';' || *reader->at == '\n';
}

static bool read_quoted(struct script_reader *reader, const char **text)
{
    const char *start = reader->at + 1, *end = start + strcspn(start, "\"\n");

    while (end[0] == '"' && end[1] == '"')
        end += 2 + strcspn(end + 2, "\"\n");
    if (*end != '"')
        return SCRIPT_REFUSE(reader, "a double quote is not closed");

    char *copy = asynet_check_scratch(reader->run, (size_t)(end - start) + 1, 1);

    for (*text = copy; start < end; start += *start == '"' ? 2 : 1)
        *copy++ = *start;
    reader->at = end + 1;
    return true;
}

bool script_read_text(struct script_reader *reader, const char *ends, const char **text)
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

bool script_read_word(struct script_reader *reader, const char **word)
{
    if (!script_read_text(reader, BLANKS ":=;\n", word))
        return false;
    skip_blanks_and_comment(reader);
    if (*reader->at == ':' || *reader->at == '=')
        reader->at++;
    return true;
}

bool script_read_node(struct script_reader *reader, asynet_id *node, const char *place)
{
    const char *name;

    if (!script_read_word(reader, &name))
        return false;
    *node = ASYNET_NO_NODE;
    for (asynet_id id = 0; id < asynet_nodes(reader->run); id++) {
        bool is_exact = strcmp(name, reader->names[id]) == 0;

        if (is_exact || (*node == ASYNET_NO_NODE && strcasecmp(name, reader->names[id]) == 0))
            *node = id;
    }
    return *node != ASYNET_NO_NODE ||
           SCRIPT_REFUSE(reader, "there is no node \"%s\"; %s, such as %s", name, place, reader->names[0]);
}

bool script_read_time(struct script_reader *reader, int64_t *time_us)
{
    static const struct {
        char name[4];
        double factor;
    } units[] = {{"us", 1}, {"µs", 1}, {"ms", 1e3}, {"s", 1e6}, {"sec", 1e6}, {"min", 6e7}};
    const char *word, *unit;
    char *rest;

    if (!script_read_word(reader, &word))
        return false;

    double number = strtod(word, &rest);
    struct script_reader after_number = *reader;

    unit = rest;
    if (!*unit && !script_read_word(reader, &unit))
        return false;
    for (size_t i = 0; rest != word && i < sizeof units / sizeof *units; i++)
        if (strcasecmp(unit, units[i].name) == 0 && number >= 0 && number * units[i].factor <= longest_us) {
            *time_us = (int64_t)(number * units[i].factor);
            return true;
        }
    *reader = after_number;
    return strcmp(word, "0") == 0 ||
           SCRIPT_REFUSE(reader, "\"%s\" is no time of up to a day; write 250us, 10ms or 2s", word);
}

struct script_reader script_open(struct asynet_run *run, const char *text, int size)
{
    struct script_reader reader = {run,
                                   asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *reader.names),
                                   asynet_text(run, "%.*s", size, text), 1};

    if (strncmp(reader.at, "\xef\xbb\xbf", 3) == 0) /* a byte order mark */
        reader.at += 3;
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        reader.names[id] = asynet_name(run, id);
    return reader;
}

bool script_next_line(struct script_reader *reader)
{
    for (skip_blanks_and_comment(reader); *reader->at && is_at_end(reader); skip_blanks_and_comment(reader))
        reader->line += *reader->at++ == '\n';
    return *reader->at;
}

bool script_begin_line(struct script_reader *reader, asynet_id *node, int64_t *at_us, const char **verb)
{
    return script_read_node(reader, node, "a line begins with one") && script_read_word(reader, verb) &&
           (strcasecmp(*verb, "at") != 0 ||
            (script_read_time(reader, at_us) && script_read_word(reader, verb)));
}

bool script_end_line(struct script_reader *reader, const char *verb)
{
    const char *extra;

    skip_blanks_and_comment(reader);
    return is_at_end(reader) || (script_read_text(reader, ";\n", &extra) &&
                                 SCRIPT_REFUSE(reader, "\"%s\" is left over after the %s", extra, verb));
}
