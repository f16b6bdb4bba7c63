#include <stdlib.h>

#include "base/text.h"
#include "cli/commands.h"
#include "engine/run/result.h"
#include "netns/lab.h"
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
    print(stdout, DIM, "  eth%d of %s, eth%d of %s\n", arc - lab->topology.first_arc[from], nodes[from].host,
          lab->topology.reverse[arc] - lab->topology.first_arc[to], nodes[to].host);
    arena_free(&arena);
}

static void list_links(const struct lab *lab, bool as_json)
{
    struct setup network = {0};
    json_t *list = json_array();

    lab_copy_network(lab, &network.topology, &network.links);
    for (size_t i = 0; i < lab->topology.links.count; i++) {
        struct link link = lab->topology.links.at[i];
        int32_t arc = topology_find_arc(&lab->topology, link.a, link.b);
        bool symmetric = link_table_is_symmetric(&network.links, &network.topology, arc);

        json_array_append_new(list, result_describe_link(&network, link));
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

static bool change_direction(struct lab *lab, int32_t arc, const struct link_patch *patch,
                             struct failure *failure)
{
    struct link_model model = lab->board->models[arc];

    link_patch_apply(patch, &model);
    return lab_shape(lab, arc, &model, failure);
}

/* All are read before any is made. */
static bool change_links(struct lab *lab, const struct arguments *arguments, struct failure *failure)
{
    struct link_change *changes = allocate(arguments->words.count, sizeof *changes);
    bool well = true;

    for (size_t i = 0; well && i < arguments->words.count; i++)
        well = (link_change_parse(&changes[i], &lab->topology, arguments->words.at[i], failure) &&
                lab_check(lab, &changes[i].patch.model, failure)) ||
               WITHIN(failure, "%s", arguments->words.at[i]);
    for (size_t i = 0; well && i < arguments->words.count; i++)
        well = change_direction(lab, changes[i].arc, &changes[i].patch, failure) &&
               (changes[i].oneway ||
                change_direction(lab, lab->topology.reverse[changes[i].arc], &changes[i].patch, failure));
    free(changes);
    return well;
}

int command_link(const struct arguments *arguments, struct failure *failure)
{
    struct lab lab = {0};
    bool well = lab_join(&lab, failure) && change_links(&lab, arguments, failure);

    if (well && (!arguments->words.count || option_value(arguments, OPTION_JSON)))
        list_links(&lab, option_value(arguments, OPTION_JSON));
    lab_free(&lab);
    return well ? STATUS_OK : (int)failure->status;
}
