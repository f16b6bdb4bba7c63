#include "cli/studio/request.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/json.h"
#include "cli/explore/schedule.h"
#include "engine/values/value_json.h"

const char *const request_names[] = {"catalogue", "explain", "network", "run",     "real", "outcomes",
                                     "choose",    "search",  "page",    "changes", NULL};

const char *const audience_names[] = {
    [FOR_ALL] = "all", [FOR_REAL] = "real", [FOR_CHOOSE] = "choose", [FOR_SEARCH] = "search"};

/* A list, and not whole groups, so that a new option that names a file or a program is not offered unawares.
 */
const enum audience option_audiences[OPTION_COUNT] = {
    [OPTION_TOPOLOGY] = FOR_ALL,
    [OPTION_READ_AS] = FOR_ALL,
    [OPTION_DIRECTED] = FOR_ALL,
    [OPTION_UNDIRECTED] = FOR_ALL,
    [OPTION_LARGEST_COMPONENT] = FOR_ALL,
#define LINK_OPTION(id, ...) [OPTION_##id] = FOR_ALL,
#include "topology/link.def"
#undef LINK_OPTION
    [OPTION_WEIGHT] = FOR_ALL,
    [OPTION_LINK] = FOR_ALL,
    [OPTION_SEED] = FOR_ALL,
    [OPTION_NET] = FOR_REAL,
    [OPTION_SHAPER] = FOR_REAL,
    [OPTION_CHANNEL] = FOR_ALL,
    [OPTION_ROOT] = FOR_ALL,
    [OPTION_UIDS] = FOR_ALL,
    [OPTION_INPUTS] = FOR_ALL,
    [OPTION_SET] = FOR_ALL,
    [OPTION_AT] = FOR_ALL,
    [OPTION_NEMESIS] = FOR_ALL,
    [OPTION_NEMESIS_INTERVAL] = FOR_ALL,
    [OPTION_BYZANTINE] = FOR_ALL,
    [OPTION_CLOCK] = FOR_ALL,
    [OPTION_ROUND_TIME] = FOR_ALL,
    [OPTION_SYNCHRONIZER] = FOR_ALL,
    [OPTION_STEP_TIME] = FOR_ALL,
    [OPTION_SNAPSHOT] = FOR_ALL,
    [OPTION_UNTIL] = FOR_ALL,
    [OPTION_PROBLEM] = FOR_ALL,
    [OPTION_MAX_MESSAGES] = FOR_ALL,
    [OPTION_MAX_ROUNDS] = FOR_ALL,
    [OPTION_TIMEOUT] = FOR_ALL,
    [OPTION_CRASHES] = FOR_CHOOSE,
    [OPTION_RESTARTS] = FOR_CHOOSE,
    [OPTION_PROPERTY] = FOR_SEARCH,
    [OPTION_FIND] = FOR_SEARCH,
    [OPTION_MAXIMIZE] = FOR_SEARCH,
    [OPTION_NO_REDUCTION] = FOR_SEARCH,
};

enum pace request_pace(const struct request *request)
{
    return request->kind == REQUEST_REAL || request->kind == REQUEST_SEARCH ? PACE_LONG : PACE_QUICK;
}

static bool explores(const struct request *request)
{
    return request->schedule || request->kind == REQUEST_SEARCH;
}

static bool counts(const struct request *request, enum option option)
{
    enum audience audience = option_audiences[option];

    if (request->kind == REQUEST_NETWORK)
        return option_specs[option].groups & (GROUP_GRAPH | GROUP_LINKS);
    return request->kind != REQUEST_EXPLAIN &&
           (audience == FOR_ALL || (audience == FOR_REAL && request->kind == REQUEST_REAL) ||
            (audience == FOR_CHOOSE && explores(request)) ||
            (audience == FOR_SEARCH && request->kind == REQUEST_SEARCH));
}

static bool read_option(struct request *request, const json_t *pair, struct failure *failure)
{
    const char *name = json_string_value(json_array_get(pair, 0)),
               *value = json_string_value(json_array_get(pair, 1));
    enum option option = 0;

    if (json_array_size(pair) != 2 || !name || !value)
        return REFUSE(failure, "an option must be a pair of texts, as [\"delay\", \"10ms\"]");
    while (option < OPTION_COUNT &&
           !(option_audiences[option] && strcmp(option_specs[option].name, name) == 0))
        option++;
    if (option == OPTION_COUNT)
        return REFUSE(failure, "the studio takes no option \"%s\"", name);
    if (*value && !option_specs[option].value)
        return REFUSE(failure, "--%s takes no value", name);
    if (counts(request, option))
        PUSH(request->arguments.options, (struct argument){option, value});
    return true;
}

static bool read_options(struct request *request, struct failure *failure)
{
    const json_t *options = json_object_get(request->json, "options");
    size_t i;
    json_t *pair;

    if (options && !json_is_array(options))
        return REFUSE(failure, "`options` must be a list");
    json_array_foreach (options, i, pair)
        if (!read_option(request, pair, failure))
            return false;
    return true;
}

static bool read_dropped(struct request *request, struct failure *failure)
{
    const json_t *file = json_object_get(request->json, "file");
    const char *name = text_at(file, "name"), *topology = option_value(&request->arguments, OPTION_TOPOLOGY);

    if (!file || json_is_null(file) || request->kind == REQUEST_EXPLAIN)
        return true;
    if (!*name ||
        json_is_string(json_object_get(file, "text")) == json_is_string(json_object_get(file, "base64")))
        return REFUSE(failure, "`file` must have a `name`, and either `text` or `base64`");
    if (!topology)
        PUSH(request->arguments.options, (struct argument){OPTION_TOPOLOGY, name});
    request->dropped = !topology || strcmp(topology, name) == 0 ? name : NULL;
    return true;
}

static bool read_choices(struct request *request, struct failure *failure)
{
    const json_t *choices = json_object_get(request->json, "choices");
    bool are_texts = json_is_array(choices);

    if (json_is_null(choices))
        choices = NULL;
    if (request->kind != REQUEST_CHOOSE && !(request->kind == REQUEST_PAGE && choices))
        return true;
    for (size_t i = 0; i < json_array_size(choices); i++)
        are_texts &= json_is_string(json_array_get(choices, i));
    if (choices && !are_texts)
        return REFUSE(failure, "`choices` must be a list of texts");
    request->schedule = schedule_join(choices);
    return true;
}

/* The loader takes a name with a dot or a slash for a path. */
static bool read_algorithm(struct request *request, const struct studio *studio, struct failure *failure)
{
    const char *name = request->algorithm = text_at(request->json, "algorithm");

    PUSH(request->arguments.words, name);
    request->source = files_find(&studio->files, name, true);
    if (!*name && request->kind != REQUEST_NETWORK)
        return REFUSE(failure, "name an `algorithm`");
    if (*name == '-')
        return REFUSE(failure, "the `algorithm` %s would be taken for an option", name);
    return request->source || !strpbrk(name, "./") ||
           REFUSE(failure, "the studio runs only the files on its command line, and %s is none of them",
                  name);
}

/* The command is there to be pasted into a terminal, where quotes do not tame these. */
static bool has_control_character(const char *command)
{
    for (const char *c = command; *c; c++)
        if (iscntrl((unsigned char)*c) && *c != '\n' && *c != '\t')
            return true;
    return false;
}

bool request_read(struct request *request, const struct studio *studio, struct failure *failure)
{
    if (request->kind == REQUEST_CATALOGUE || request->kind == REQUEST_CHANGES) {
        request->command = format_text("%s", request->kind == REQUEST_CATALOGUE ? "asynet list" : "");
        return true;
    }
    if (!read_algorithm(request, studio, failure) || !read_choices(request, failure) ||
        !read_options(request, failure) || !read_dropped(request, failure))
        return false;
    request->command = request_spell(request, &request->arguments, request->schedule);
    if (!has_control_character(request->command))
        return true;
    *request->command = '\0';
    return REFUSE(failure, "a name or a value holds a control character");
}

char *request_spell(const struct request *request, const struct arguments *arguments, const char *schedule)
{
    const char *verb = request->kind == REQUEST_NETWORK   ? "topology"
                       : request->kind == REQUEST_EXPLAIN ? "explain"
                       : explores(request)                ? "explore"
                                                          : "run";
    json_t *words = json_pack("[ss]", "asynet", verb);

    if (request->kind != REQUEST_NETWORK)
        json_array_append_new(words, text_to_json(request->algorithm));
    for (size_t i = 0; i < arguments->options.count; i++)
        command_add(words, arguments->options.at[i].option, arguments->options.at[i].value);
    if (schedule)
        command_add(words, OPTION_SCHEDULE, schedule);
    if (strcmp(verb, "run") == 0 && request->kind != REQUEST_REAL)
        command_add(words, OPTION_NET, "sim");
    if (request->kind == REQUEST_PAGE)
        command_add(words, OPTION_HTML, "run.html");

    char *command = command_spell(words);

    json_decref(words);
    return command;
}

void request_free(struct request *request)
{
    json_decref(request->json);
    arguments_free(&request->arguments);
    free(request->schedule);
    free(request->command);
}
