#include <stdlib.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/lab/shell.h"
#include "engine/run/result.h"
#include "netns/lab/requests.h"
#include "views/terminal.h"

static void print_direction(const struct lab *lab, int32_t arc, bool oneway)
{
    const struct lab_node *nodes = lab->board->nodes;
    int32_t from = topology_tail(&lab->topology, arc), to = lab->topology.head[arc];
    struct arena arena = {0};
    const char *spec = arena_format(&arena, "%s-%s", topology_spell_node(&lab->topology, from, &arena),
                                    topology_spell_node(&lab->topology, to, &arena));

    for (enum link_setting setting = LINK_DELAY; setting < LINK_SETTINGS; setting++)
        if (setting == LINK_DELAY || link_model_has(&lab->board->models[arc], setting))
            spec = arena_format(&arena, "%s%c%s=%s", spec, setting ? ',' : ':', link_options[setting].name,
                                link_model_spell(&lab->board->models[arc], setting).text);
    print(stdout, PLAIN, "%-44s", arena_format(&arena, "%s%s", spec, oneway ? ",oneway" : ""));
    print(stdout, DIM, "  eth%d of %s, eth%d of %s", arc - lab->topology.first_arc[from], nodes[from].host,
          lab->topology.reverse[arc] - lab->topology.first_arc[to], nodes[to].host);
    print(stdout, RED, "%s\n", lab->board->is_cut[arc] ? "  cut" : "");
    arena_free(&arena);
}

static void list_links(const struct lab *lab, bool as_json)
{
    struct setup network = {0};
    json_t *list = json_array();

    lab_copy_network(lab, &network.topology, &network.links);
    for (int32_t arc = 0; arc < network.links.arc_count; arc++)
        link_table_patch(&network.links, arc, &(struct link_patch){1 << LINK_LOSS, lab->board->models[arc]});
    for (size_t i = 0; i < lab->topology.links.count; i++) {
        struct link link = lab->topology.links.at[i];
        int32_t arc = topology_find_arc(&lab->topology, link.a, link.b);
        bool symmetric = link_table_is_symmetric(&network.links, &network.topology, arc);
        json_t *description = result_describe_link(&network, link);

        if (lab->board->is_cut[arc])
            json_object_set_new(description, "cut", json_true());
        json_array_append_new(list, description);
        if (!as_json)
            print_direction(lab, arc, !symmetric);
        if (!as_json && !symmetric)
            print_direction(lab, lab->topology.reverse[arc], true);
    }
    if (as_json)
        print_json(json_incref(list));
    json_decref(list);
    setup_free(&network);
}

/* All are read before any is made. */
static bool change_links(const struct lab *lab, const struct arguments *arguments, struct failure *failure)
{
    struct link_change change;
    bool well = true;

    for (size_t i = 0; well && i < arguments->words.count; i++)
        well = (link_change_parse(&change, &lab->topology, arguments->words.at[i], failure) &&
                lab_check(lab, &change.patch.model, failure)) ||
               WITHIN(failure, "%s", arguments->words.at[i]);
    for (size_t i = 0; well && i < arguments->words.count; i++) {
        char *fault = format_text("link %s", arguments->words.at[i]);

        well = requests_ask(lab, fault, failure);
        free(fault);
    }
    return well;
}

int command_link(const struct arguments *arguments, struct failure *failure)
{
    struct lab lab = {0};
    bool well = shell_join(&lab, arguments, failure) && change_links(&lab, arguments, failure);

    if (well && (!arguments->words.count || option_value(arguments, OPTION_JSON)))
        list_links(&lab, option_value(arguments, OPTION_JSON));
    lab_free(&lab);
    return well ? STATUS_OK : (int)failure->status;
}
