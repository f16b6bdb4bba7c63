#include "views/explanation.h"

#include "base/json.h"
#include "engine/scenario/settings.h"
#include "views/terminal.h"

enum { INDENT = 2, TABLE_COLUMN = 26 };

static const char *describe_model(const struct asynet_model *model, struct arena *arena)
{
    static const char *const graphs[] = {"A connected, undirected graph",
                                         "A strongly connected graph, directed or not", "A ring",
                                         "A complete graph"};
    static const char *const timings[] = {"asynchronous", "messages arrive before its timeouts",
                                          "synchronous rounds", "rounds kept by the clock"};
    static const char *const faults[] = {"crashes", "restarts", "partitions", "Byzantine nodes"};
    const char *tolerated = NULL;

    for (size_t bit = 0; bit < COUNT_OF(faults); bit++)
        if (model->tolerates & 1U << bit)
            tolerated = arena_format(arena, "%s%s %s", tolerated ? tolerated : "it tolerates",
                                     tolerated ? "," : "", faults[bit]);
    return arena_format(arena, "%s; %s; %s; %s%s%s.", graphs[model->graph], timings[model->timing],
                        model->tolerates & ASYNET_RAW_CHANNEL ? "messages may be lost or reordered"
                                                              : "reliable FIFO channels",
                        tolerated ? tolerated : "no faults", model->assumes ? "; it assumes " : "",
                        model->assumes ? model->assumes : "");
}

static void add_theorems(json_t *theorems, const struct asynet_checks *checks)
{
    for (const struct asynet_property *property = checks ? checks->properties : NULL;
         property && property->name; property++)
        json_array_append_new(theorems, json_pack("{ss ss? sb}", "name", property->name, "statement",
                                                  property->statement, "fault_free",
                                                  (property->flags & ASYNET_FAULT_FREE) != 0));
}

static json_t *describe(const struct asynet_algorithm *algorithm, struct arena *arena)
{
    json_t *settings = json_array(), *theorems = json_array(), *experiments = json_array();

    FOR_EACH_FIELD (field, algorithm->settings)
        if (!field->hidden)
            json_array_append_new(settings, json_pack("{ss ss ss? ss?}", "name", setting_name(field, arena),
                                                      "values", setting_values(field, arena), "default",
                                                      field->initial, "help", field->help));
    add_theorems(theorems, algorithm->problem);
    add_theorems(theorems, &algorithm->checks);
    for (const struct asynet_experiment *experiment = algorithm->experiments; experiment && experiment->story;
         experiment++)
        json_array_append_new(
            experiments,
            json_pack("{ss ss ss? ss?}", "story", experiment->story, "command",
                      arena_format(arena, "asynet run %s %s", algorithm->name, experiment->options),
                      "violates", experiment->violates, "shows", experiment->shows));
    return json_pack("{ss ss? ss? ss ss? so so ss? so ss?}", "name", algorithm->name, "summary",
                     algorithm->summary, "idea", algorithm->idea, "model",
                     describe_model(&algorithm->model, arena), "sample", algorithm->sample, "settings",
                     settings, "theorems", theorems, "cost", algorithm->cost, "experiments", experiments,
                     "source", algorithm->source);
}

static void print_section(const char *title, const char *text)
{
    if (!*text)
        return;
    print(stdout, BOLD, "\n%s\n", title);
    print_wrapped(stdout, text, 0, INDENT);
}

static void print_row(const char *term, const char *meaning)
{
    print(stdout, PLAIN, "  %s%s", term, strlen(term) + INDENT < TABLE_COLUMN ? "" : "\n");
    print_wrapped(stdout, meaning, strlen(term) + INDENT < TABLE_COLUMN ? (int)strlen(term) + INDENT : 0,
                  TABLE_COLUMN);
}

static void print_description(const json_t *description, struct arena *arena)
{
    size_t i;
    json_t *item;

    print(stdout, BOLD, "%s", text_at(description, "name"));
    print(stdout, PLAIN, ": %s\n", text_at(description, "summary"));
    print_section("Idea", text_at(description, "idea"));
    print_section("Model", text_at(description, "model"));
    json_array_foreach (json_object_get(description, "settings"), i, item) {
        print(stdout, BOLD, "%s", i ? "" : "\nSettings (--set)\n");
        print_row(arena_format(arena, "%s=%s", text_at(item, "name"), text_at(item, "values")),
                  arena_format(arena, "%s%s%s", text_at(item, "help"),
                               *text_at(item, "default") ? "; default " : "", text_at(item, "default")));
    }
    json_array_foreach (json_object_get(description, "theorems"), i, item) {
        print(stdout, BOLD, "%s", i ? "" : "\nTheorems, checked on every run that they apply to\n");
        print_row(text_at(item, "name"),
                  arena_format(arena, "%s%s", text_at(item, "statement"),
                               flag_at(item, "fault_free") ? " (only without faults)" : ""));
    }
    print_section("Cost", text_at(description, "cost"));
    if (*text_at(description, "cost"))
        print(stdout, DIM,
              "  n nodes, m links, E directed edges, D the diameter, e the root's eccentricity, d the "
              "largest delay\n");
    json_array_foreach (json_object_get(description, "experiments"), i, item) {
        print(stdout, BOLD, "%s\n", i ? "" : "\nExperiments");
        print_wrapped(stdout,
                      *text_at(item, "violates")
                          ? arena_format(arena, "%s (%s is violated: exit status 1.)", text_at(item, "story"),
                                         text_at(item, "violates"))
                          : text_at(item, "story"),
                      0, INDENT);
        print(stdout, CYAN, "    %s\n", text_at(item, "command"));
    }
    print_section("Source", text_at(description, "source"));
}

json_t *explanation_describe(const struct asynet_algorithm *algorithm)
{
    struct arena arena = {0};
    json_t *description = describe(algorithm, &arena);

    arena_free(&arena);
    return description;
}

void explanation_print(const struct asynet_algorithm *algorithm, bool as_json)
{
    struct arena arena = {0};
    json_t *description = describe(algorithm, &arena);

    if (as_json)
        print_json(json_incref(description));
    else
        print_description(description, &arena);
    json_decref(description);
    arena_free(&arena);
}

void explanation_print_list(const json_t *list)
{
    const char *family = "";
    size_t i;
    json_t *entry;

    json_array_foreach (list, i, entry) {
        if (!text_is(entry, "family", family))
            print(stdout, BOLD, "%s%s\n", i ? "\n" : "", text_at(entry, "family"));
        family = text_at(entry, "family");
        print(stdout, PLAIN, "  %-23s%s\n", text_at(entry, "name"), text_at(entry, "summary"));
    }
    print(stdout, DIM, "\n`asynet explain NAME` gives an algorithm's model, theorems and experiments.\n");
}
