#include "cli/explore/choice_words.h"

#include "base/text.h"
#include "engine/values/value_json.h"

const char *const choice_verbs[] = {
    [CHOOSE_START] = "start", [CHOOSE_DELIVERY] = "deliver", [CHOOSE_TIMER] = "timer",
    [CHOOSE_WAIT] = "wait",   [CHOOSE_PLANNED] = "fault",    [CHOOSE_LOSS] = "lose",
    [CHOOSE_CRASH] = "crash", [CHOOSE_RESTART] = "restart",
};

static const char *verb_of(const struct choice *choice)
{
    return choice->leaves_copy ? "duplicate" : choice_verbs[choice->kind];
}

static bool concerns_a_message(const struct choice *choice)
{
    return choice->kind == CHOOSE_DELIVERY || choice->kind == CHOOSE_LOSS;
}

const char *choice_spell(const struct chooser *chooser, const struct choice *choice, struct arena *arena)
{
    const struct setup *setup = chooser->run->world.setup;
    const struct topology *topology = &setup->topology;
    const char *verb = verb_of(choice);

    if (choice->node == ASYNET_NO_NODE)
        return verb;

    const char *node = topology_spell_node(topology, choice->node, arena);

    if (concerns_a_message(choice))
        return arena_format(arena, "%s %s-%s%s", verb,
                            topology_spell_node(topology, topology_tail(topology, choice->index), arena),
                            node, choice->position ? arena_format(arena, " skip %d", choice->position) : "");
    if (choice->kind == CHOOSE_TIMER)
        return arena_format(arena, "%s %s %s", verb, node,
                            text_quote(arena, setup->timers[choice->index].name, ", \t"));
    return arena_format(
        arena, "%s %s%s", verb, node,
        choice->kind == CHOOSE_CRASH && !asynet_has_started(chooser->run, choice->node) ? " unstarted" : "");
}

static json_t *describe_message(const struct setup *setup, const struct message *message)
{
    return json_pack("{sI so so so}", "id", (json_int_t)message->id, "type",
                     text_to_json(setup->messages[message->view.type].name), "from",
                     node_to_json(&setup->topology, message->view.from), "to",
                     node_to_json(&setup->topology, message->view.to));
}

json_t *choice_describe(const struct chooser *chooser, const struct choice *choice)
{
    const struct world *world = &chooser->run->world;
    const struct setup *setup = world->setup;
    struct arena arena = {0};
    json_t *json = json_pack("{so ss}", "choice", text_to_json(choice_spell(chooser, choice, &arena)), "kind",
                             verb_of(choice));

    if (concerns_a_message(choice))
        json_object_update_new(json, describe_message(setup, chooser_message(chooser, choice)));
    else if (choice->node != ASYNET_NO_NODE)
        json_object_set_new(json, "node", node_to_json(&setup->topology, choice->node));
    if (choice->kind == CHOOSE_TIMER)
        json_object_update_new(
            json, json_pack("{so so}", "timer", text_to_json(setup->timers[choice->index].name), "due_ms",
                            milliseconds_to_json(world_deadline(world, choice->node, choice->index))));
    if (choice->kind == CHOOSE_PLANNED)
        json_object_set_new(json, "text",
                            text_to_json(setup->faults.at[world_conditions(world)->applied].text));
    arena_free(&arena);
    return json;
}
