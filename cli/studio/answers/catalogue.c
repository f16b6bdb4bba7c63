#include <ctype.h>
#include <stdlib.h>

#include "algorithms/catalogue.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/run/problems.h"
#include "cli/studio/answers/kinds.h"
#include "engine/scenario/settings.h"
#include "netns/fabric.h"
#include "topology/formats/formats.h"
#include "topology/generators/generate.h"
#include "views/explanation.h"

static json_t *list_texts(const char *const *texts)
{
    json_t *list = json_array();

    while (*texts)
        json_array_append_new(list, text_to_json(*texts++));
    return list;
}

static json_t *list_pairs(const struct arguments *arguments)
{
    json_t *pairs = json_array();

    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct argument *argument = &arguments->options.at[i];

        if (option_audiences[argument->option])
            json_array_append_new(
                pairs, json_pack("[so]", option_specs[argument->option].name, text_to_json(argument->value)));
    }
    return pairs;
}

/* The next word as a shell reads it, though nothing is expanded; or NULL. It cuts the text up. */
static char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, " \t\n"), *from = word, *to = word, quote = '\0';

    if (!*word)
        return NULL;
    for (; *from && (quote || !isspace((unsigned char)*from)); from++)
        if (quote ? *from == quote : *from == '\'' || *from == '"')
            quote = (char)(quote ? '\0' : *from);
        else if (*from == '\\' && from[1] && (!quote || (quote == '"' && strchr("\"\\$`", from[1]))))
            *to++ = *++from;
        else
            *to++ = *from;
    *rest = from + (*from != '\0');
    *to = '\0';
    return word;
}

static json_t *describe_experiment(const struct asynet_experiment *experiment, struct arena *arena)
{
    char *rest = arena_format(arena, "%s", experiment->options ? experiment->options : "");
    char **words = arena_allocate(arena, strlen(rest) + 1, sizeof *words);
    struct arguments arguments = {0};

    for (size_t i = 0; (words[i] = next_word(&rest));)
        i++;
    arguments_parse(&arguments, words, GROUP_ALL, &(struct failure){0});

    json_t *pairs = list_pairs(&arguments);

    arguments_free(&arguments);
    return pairs;
}

static const char *name_type(const struct asynet_field *field)
{
    switch (field->type) {
    case ASYNET_BOOL:
        return field->shape == ASYNET_EACH_NODE ? "nodes" : "bool";
    case ASYNET_ENUM:
        return "enum";
    case ASYNET_INT:
    case ASYNET_MAYBE:
        return "integer";
    case ASYNET_REAL:
    case ASYNET_WEIGHT:
        return "real";
    case ASYNET_DURATION:
        return "duration";
    case ASYNET_NODE:
        return "node";
    default:
        return "text";
    }
}

static json_t *describe_control(const struct asynet_field *field)
{
    json_t *control = json_pack("{ss so*}", "type", name_type(field), "labels",
                                field->type == ASYNET_ENUM ? list_texts(field->labels) : NULL);
    bool is_duration = field->type == ASYNET_DURATION;

    if (!is_duration && !text_is(control, "type", "integer"))
        return control;
    json_object_set_new(control, "least",
                        is_duration ? milliseconds_to_json(field->least) : json_integer(field->least));
    if (field->most)
        json_object_set_new(control, "most",
                            is_duration ? milliseconds_to_json(field->most) : json_integer(field->most));
    return control;
}

static json_t *describe_algorithm(const struct asynet_algorithm *algorithm, const char *family)
{
    json_t *entry = explanation_describe(algorithm), *experiment;
    struct arena arena = {0};
    size_t i = 0;

    FOR_EACH_FIELD (field, algorithm->settings)
        if (!field->hidden)
            json_object_update_new(json_array_get(json_object_get(entry, "settings"), i++),
                                   describe_control(field));
    json_array_foreach (json_object_get(entry, "experiments"), i, experiment)
        json_object_set_new(experiment, "options", describe_experiment(&algorithm->experiments[i], &arena));
    json_object_set_new(entry, "family", json_string(family));
    arena_free(&arena);
    return entry;
}

bool answer_explain(struct reply *reply)
{
    const struct asynet_algorithm *algorithm;
    const char *family;

    for (size_t i = 0; (algorithm = catalogue_at(i, &family)) && algorithm != reply->algorithm;)
        i++;
    reply_add(reply, "algorithm", describe_algorithm(reply->algorithm, algorithm ? family : "Your files"));
    return true;
}

static json_t *list_algorithms(void)
{
    json_t *list = json_array();
    const struct asynet_algorithm *algorithm;
    const char *family;

    for (size_t i = 0; (algorithm = catalogue_at(i, &family)); i++)
        json_array_append_new(list, describe_algorithm(algorithm, family));
    return list;
}

static json_t *list_files(const struct files *files)
{
    json_t *list = json_array();

    for (size_t i = 0; i < files->list.count; i++)
        if (files->list.at[i].is_algorithm)
            json_array_append_new(list, text_to_json(files->list.at[i].path));
    return list;
}

/* NULL if its value is free. */
static json_t *list_choices(enum option option)
{
    json_t *list = NULL;

    switch (option) {
    case OPTION_READ_AS:
        return list_texts(format_names);
    case OPTION_NET:
        return json_pack("[sss]", net_names[NET_AUTO], net_names[NET_NETNS], net_names[NET_UDP]);
    case OPTION_SHAPER:
        return list_texts(shaper_names);
    case OPTION_CHANNEL:
        return json_pack("[ss]", "reliable", "raw");
    case OPTION_UIDS:
        return json_pack("[ssss]", "ascending", "descending", "shuffled", "random");
    case OPTION_PROBLEM:
        list = json_array();
        for (const struct problem *problem = standard_problems; problem->name; problem++)
            json_array_append_new(list, json_string(problem->name));
        return list;
    default:
        return NULL;
    }
}

static json_t *list_options(void)
{
    json_t *list = json_array();
    struct arena arena = {0};

    for (enum option option = 0; option < OPTION_COUNT; option++) {
        const struct option_spec *spec = &option_specs[option];

        if (option_audiences[option])
            json_array_append_new(list, json_pack("{ss ss? ss sb ss so*}", "name", spec->name, "value",
                                                  spec->value, "help", option_help(spec, &arena),
                                                  "repeatable", strstr(spec->help, "; repeatable") != NULL,
                                                  "for", audience_names[option_audiences[option]], "choices",
                                                  list_choices(option)));
    }
    arena_free(&arena);
    return list;
}

static json_t *list_link_options(void)
{
    json_t *list = json_array();

#define LINK_OPTION(id, name, member, quantity, timing, help) \
    json_array_append_new(list, json_pack("{ss ss ss}", "name", name, "quantity", #quantity, "help", help));
#include "topology/link.def"
#undef LINK_OPTION
    return list;
}

static json_t *list_generators(void)
{
    json_t *list = json_array();
    const struct generator_usage *usage;

    for (size_t i = 0; (usage = generator_usage(i)); i++) {
        char *copy = format_text("%s", usage->arguments), *rest = copy;
        json_t *parameters = json_array();

        for (const char *name; (name = text_split(&rest, "[],x"));)
            if (*name)
                json_array_append_new(parameters, json_string(name));
        json_array_append_new(list, json_pack("{ss ss so}", "name", usage->name, "arguments",
                                              usage->arguments, "parameters", parameters));
        free(copy);
    }
    return list;
}

static json_t *list_faults(void)
{
    json_t *list = json_array();

    for (const struct fault_kind *kind = fault_kinds; kind->name; kind++)
        json_array_append_new(list, json_pack("{ss ss}", "name", kind->name, "usage", kind->usage));
    return list;
}

static json_t *describe_limits(const struct studio *studio)
{
    /* clang-format off */
    return json_pack("{si si si si si si so so si si si si si}",
        "request_bytes", STUDIO_REQUEST_BYTES,
        "nodes", STUDIO_NODES,
        "links", STUDIO_LINKS,
        "real_nodes", STUDIO_REAL_NODES,
        "events", STUDIO_EVENTS,
        "values", STUDIO_VALUES,
        "run_ms", milliseconds_to_json(studio->time_limit_us[PACE_QUICK]),
        "long_ms", milliseconds_to_json(studio->time_limit_us[PACE_LONG]),
        "memory_mib", STUDIO_MEMORY_MIB,
        "runs_at_once", studio->runs_at_once[PACE_QUICK],
        "long_runs_at_once", studio->runs_at_once[PACE_LONG],
        "queue", STUDIO_QUEUE,
        "connections", STUDIO_CONNECTIONS);
    /* clang-format on */
}

bool answer_catalogue(struct reply *reply)
{
    const struct studio *studio = reply->studio;

    reply_add(reply, "algorithms", list_algorithms());
    reply_add(reply, "files", list_files(&studio->files));
    reply_add(reply, "options", list_options());
    reply_add(reply, "link_options", list_link_options());
    reply_add(reply, "generators", list_generators());
    reply_add(reply, "faults", list_faults());
    reply_add(reply, "limits", describe_limits(studio));
    reply_add(reply, "offers",
              json_pack("{sb sb sb}", "real", !studio->is_shared, "search", true, "namespaces",
                        !studio->is_shared && !fabric_probe().namespaces.status));
    reply_add(reply, "start",
              json_pack("{so so}", "algorithm", text_to_json(studio->start.words.at[0]), "options",
                        list_pairs(&studio->start)));
    return true;
}
