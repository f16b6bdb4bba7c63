/* Jepsen's logs. An operation is a line "3 :ok :cas [1 4]", perhaps with an error after it. history.txt has
 * nothing else. A log has other messages too, some of many lines, and begins each in one of these ways:
 *
 *     INFO  jepsen.util - 3 :ok …
 *     INFO [2024-01-06 15:00:19,037] jepsen worker 3 - jepsen.util 3 :ok …
 *     2024-01-06 15:00:19,037{GMT} INFO [jepsen worker 3] jepsen.print: 3 :ok …
 *
 * An operation that was passed over could turn the verdict. So a line that may be one is read, or refused. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "history/formats/reader.h"

#define BLANKS " \t"

struct log {
    struct reader *reader;
    const char *logger; /* of the operations, once there is one; "" if they stand alone */
    bool has_messages;
    bool in_message; /* the next line may belong to the last one's message */
    bool run_begun, run_ended, second_run;
    int first_stray_line; /* that came before any message */
    const char *first_stray;
};

static const char *next_word(const char *word)
{
    word += strcspn(word, BLANKS);
    return word + strspn(word, BLANKS);
}

static bool is_among(const char *word, const char *const *words)
{
    size_t length = strcspn(word, BLANKS);

    for (; *words; words++)
        if (strlen(*words) == length && strncasecmp(word, *words, length) == 0)
            return true;
    return false;
}

#define IS_ANY(word, ...) is_among(word, (const char *const[]){__VA_ARGS__, NULL})

static bool is_type(const char *word)
{
    return *word == ':' && IS_ANY(word + 1, "invoke", "ok", "fail", "info", "unknown");
}

static bool is_function(const char *word)
{
    return *word == ':' &&
           IS_ANY(word + 1, "read", "write", "cas", "append", "get", "put", "compare-and-set");
}

static bool is_process(const char *word)
{
    return (*word && strspn(word, "0123456789") == strcspn(word, BLANKS)) || IS_ANY(word, ":nemesis");
}

static bool is_logger(const char *word)
{
    return isalpha((unsigned char)*word) && memchr(word, '.', strcspn(word, BLANKS));
}

static bool is_jepsens_logger(const char *word)
{
    return IS_ANY(word, "jepsen.util", "jepsen.util:", "jepsen.print", "jepsen.print:");
}

/* One of its first three words may be damaged, or it may be cut short. */
static bool may_be_operation(const char *word)
{
    const char *second = next_word(word), *third = next_word(second);

    if (is_process(word) && is_type(second))
        return !*third || *third == ':';
    if (is_process(word))
        return *second == ':' && !IS_ANY(second, ":f") && is_function(third);
    return is_type(second) && is_function(third) && !IS_ANY(word, ":type", "{:type");
}

/* Jepsen's logger of operations has few other messages, and they are sentences. */
static bool is_jepsens_operation(const char *message)
{
    const char *second = next_word(message);

    if (*message == '{' || *message == '#')
        return strstr(message, ":process") && strstr(message, ":type");
    return !*message || *message == ':' || is_type(second) || message[strcspn(message, BLANKS)] == '\t' ||
           (is_process(message) &&
            (!*second || *second == ':' || IS_ANY(second, "invoke", "ok", "fail", "info")));
}

/* Or what is left of one that has lost its beginning. */
static bool holds_operation(const char *text)
{
    for (const char *word = text; *word; word = next_word(word))
        if (may_be_operation(word) || (word > text && word[-1] == '\t' && is_function(word)))
            return true;
    return is_type(text) && is_function(next_word(text));
}

/* Where the line's operation begins, or NULL. `logger` is then the name before it, or "". */
static const char *find_operation(const char *line, const char **logger, struct arena *arena)
{
    *logger = "";
    if ((is_process(line) || *line == ':') && may_be_operation(line))
        return line;
    for (const char *word = line; *word; word = next_word(word)) {
        if (!is_logger(word))
            continue;

        size_t length = strcspn(word, BLANKS);
        const char *message = next_word(word);

        message = IS_ANY(message, "-") ? next_word(message) : message;
        if (is_jepsens_logger(word) && is_jepsens_operation(message)) {
            *logger = "Jepsen's logger";
            return message;
        }
        if (is_process(message) && may_be_operation(message)) {
            *logger = arena_format(arena, "%.*s", (int)length - (word[length - 1] == ':'), word);
            return message;
        }
    }
    return is_process(line) && IS_ANY(next_word(line), "invoke", "ok", "fail", "info") ? line : NULL;
}

static bool refuse_line(const char *line, struct failure *failure)
{
    return REFUSE(failure, "this is no event in JSON, in EDN or from a Jepsen log: %.*s",
                  (int)(strcspn(line, "\r\n") < 100 ? strcspn(line, "\r\n") : 100), line);
}

/* What comes before a log's first message is the noise of starting Java. A file without messages has none. */
static bool check_strays(struct log *log, struct failure *failure)
{
    if (log->has_messages || !log->first_stray)
        return true;
    log->reader->line = log->first_stray_line;
    return refuse_line(log->first_stray, failure);
}

static bool check_logger(struct log *log, const char *logger, struct failure *failure)
{
    if (!log->logger)
        log->logger = arena_format(&log->reader->history->arena, "%s", logger);
    log->has_messages |= *logger != '\0';
    log->run_ended = false;
    if (log->second_run)
        return REFUSE(failure, "this operation belongs to a second run; give each run a file of its own");
    if (strcmp(logger, log->logger) != 0)
        return REFUSE(failure,
                      "this looks like an operation, but comes from %.60s and those before it from %.60s; "
                      "remove it if it only quotes one",
                      *logger ? logger : "no logger", *log->logger ? log->logger : "no logger");
    return check_strays(log, failure);
}

/* Jepsen prints a value as EDN, and then a tab before any error. Between tabs, several bare words can only
 * be one text. Whatever else follows a value may be a part of it, and cannot be dropped. */
static bool read_rest_of_value(struct reader *reader, const char *start, struct failure *failure)
{
    struct edn_reader *edn = &reader->edn;
    const char *more = edn->at + strspn(edn->at, " ,"), *end = more + strcspn(more, "\t");

    if (more == end)
        return true;

    const char *whole = text_trim(arena_format(&edn->arena, "%.*s", (int)(end - start), start));

    if (start[-1] != '\t' || !edn_is_symbol(reader->members[VALUE]))
        return (*more == ';' && more > edn->at) ||
               REFUSE(failure,
                      "%.60s is more than one value; put a text in double quotes, and a tab before an error",
                      whole);

    struct edn *words = arena_allocate(&edn->arena, 1, sizeof *words);

    *words = (struct edn){EDN_WORD, whole};
    reader->members[VALUE] = words;
    edn->at = end;
    return true;
}

/* The value of such an event says nothing, so anything may follow it. */
static bool tells_of_error(const char *type)
{
    return IS_ANY(type + (*type == ':'), "fail", "info", "unknown");
}

static bool refuse_second_operation(struct failure *failure)
{
    return REFUSE(failure, "this line holds two operations; give each a line of its own");
}

static bool read_columns(struct reader *reader, struct failure *failure)
{
    struct edn_reader *edn = &reader->edn;
    const char *type = next_word(edn->at), *start = edn->at;

    for (int member = PROCESS; member <= VALUE; member++) {
        edn_skip(edn);
        start = edn->at;
        if (!(reader->members[member] = edn_read(edn, failure)))
            return WITHIN(failure, "this operation is damaged or cut off");
    }
    if (holds_operation(edn->at + strspn(edn->at, BLANKS ",")))
        return refuse_second_operation(failure);
    return tells_of_error(type) || read_rest_of_value(reader, start, failure);
}

static bool read_operation(struct log *log, const char *operation, bool line_ends, struct failure *failure)
{
    struct reader *reader = log->reader;
    struct edn_reader *edn = &reader->edn;

    edn->at = operation;
    if (IS_ANY(operation, ":nemesis", "nemesis")) {
        log->in_message = *next_word(operation);
        return !holds_operation(next_word(next_word(next_word(operation)))) ||
               refuse_second_operation(failure);
    }
    if (*operation == '{' || *operation == '#') {
        const struct edn *map = edn_read(edn, failure);

        log->in_message = false;
        if (map && strstr(edn->at, ":process"))
            return refuse_second_operation(failure);
        return map && reader_add_map(reader, map, failure);
    }
    if (!read_columns(reader, failure))
        return false;
    if (!line_ends && !*edn->at && reader->members[VALUE]->kind == EDN_WORD)
        reader->doubts->unended_line = reader->line;
    edn_skip(edn);
    /* An error is printed as it is, and may take several lines. */
    log->in_message = *edn->at;
    return reader_add_members(reader, failure);
}

static bool begins_message(const char *line)
{
    static const char *const levels[] = {"TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL"};

    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (strstr(line, levels[i]))
            return true;
    return false;
}

static bool tells_verdict(const char *line)
{
    return strstr(line, "Everything looks good!") || strstr(line, "Analysis invalid!") ||
           strstr(line, "Errors occurred during analysis");
}

static void follow_run(struct log *log, const char *line)
{
    if (strstr(line, "Relative time begins now")) {
        log->second_run |= log->logger && (log->run_begun || log->run_ended);
        log->run_begun = true;
    } else if (log->logger && (strstr(line, "Run complete") || tells_verdict(line))) {
        log->run_ended = true;
    }
}

static bool reaches_its_text(const char *line)
{
    for (const char *word = line; *word; word = next_word(word))
        if (is_logger(word) && *next_word(word))
            return true;
    return tells_verdict(line);
}

static bool pass_over(struct log *log, const char *line, bool line_ends, struct failure *failure)
{
    bool begins = begins_message(line) || tells_verdict(line);

    if (!log->run_ended && holds_operation(line)) {
        if (!begins || strstr(line, "jepsen.util") || strstr(line, "jepsen.print"))
            return REFUSE(failure, "this looks like an operation, but cannot be read as one: %.100s", line);
        if (!log->reader->doubts->quoting_line)
            log->reader->doubts->quoting_line = log->reader->line;
    }
    if (!begins && !log->in_message)
        return refuse_line(line, failure);
    if (begins && !line_ends && !log->run_ended && !reaches_its_text(line))
        return REFUSE(failure, "the file is cut off in the middle of this line: %.100s", line);
    follow_run(log, line);
    log->has_messages |= begins;
    log->in_message = true;
    return true;
}

static bool read_line(struct log *log, const char *line, bool line_ends, struct failure *failure)
{
    const char *logger, *operation = find_operation(line, &logger, &log->reader->edn.arena);

    /* The analysis that follows a run may list some of its operations again. */
    if (!operation || (log->run_ended && *log->logger && !*logger))
        return pass_over(log, line, line_ends, failure);
    return check_logger(log, logger, failure) && read_operation(log, operation, line_ends, failure);
}

bool reader_read_log(struct reader *reader, struct failure *failure)
{
    struct log log = {reader, .in_message = true};
    struct edn_reader *edn = &reader->edn;

    for (edn_skip(edn); *edn->at && !reader->must_begin_again; edn_skip(edn)) {
        const char *start = edn->at;
        size_t length = strcspn(start, "\r\n");

        reader_begin_event(reader);
        if (!read_line(&log, memcpy(arena_allocate(&edn->arena, length + 1, 1), start, length), start[length],
                       failure))
            return false;
        if (!log.logger && !log.has_messages && !log.first_stray) {
            log.first_stray = start;
            log.first_stray_line = reader->line;
        }
        edn->at = start + length;
    }
    reader->doubts->run_unfinished |= log.run_begun && !log.run_ended;
    return check_strays(&log, failure);
}
