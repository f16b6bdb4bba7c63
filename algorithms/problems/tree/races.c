#include "algorithms/problems/tree/races.h"

enum { MOST_RACERS = 50000 }; /* to watch more nodes would slow the largest runs */

static const struct asynet_record race_record = ASYNET_RECORD(
    struct race, ASYNET_FIELD(struct race, last_message, ASYNET_INT),
    ASYNET_FIELD(struct race, rival_us, ASYNET_DURATION), ASYNET_FIELD(struct race, rival, ASYNET_NODE),
    ASYNET_FIELD(struct race, level, ASYNET_INT), ASYNET_FIELD(struct race, rival_level, ASYNET_INT),
    ASYNET_FIELD(struct race, is_prompt, ASYNET_BOOL),
    ASYNET_FIELD(struct race, rival_is_prompt, ASYNET_BOOL),
    ASYNET_FIELD(struct race, rival_came_first, ASYNET_BOOL));

struct races {
    struct race *at;
};

static const struct asynet_record races_record = ASYNET_RECORD(
    struct races, ASYNET_PER_NODE(struct races, at, ASYNET_STRUCT, .record = &race_record, .hidden = true));

struct race *races_of(struct asynet_run *run)
{
    return asynet_nodes(run) <= MOST_RACERS ? ((struct races *)asynet_memory(run, &races_record))->at : NULL;
}

static bool is_prompt(const struct race *races, const struct asynet_message *message)
{
    return races[message->from].is_prompt &&
           asynet_message_number(message) <= races[message->from].last_message;
}

static void note_arrival(struct race *races, const struct asynet_step *step)
{
    struct race *race = &races[step->node];
    int level = races[step->message->from].level;

    if (!level || (race->rival_level && race->rival_level <= level))
        return;
    race->rival = step->message->from;
    race->rival_level = level;
    race->rival_us = step->time_us;
    race->rival_is_prompt = is_prompt(races, step->message);
    race->rival_came_first = false;
}

static void note_choice(struct asynet_run *run, struct race *races, asynet_id parent)
{
    const struct asynet_step *step = asynet_step(run);
    struct race *race = &races[step->node];

    race->last_message = asynet_latest_message_number(run);
    race->level = parent != ASYNET_NO_NODE && races[parent].level ? races[parent].level + 1 : 0;
    race->is_prompt = step->message && step->message->from == parent && is_prompt(races, step->message);
    race->rival_came_first = true;
}

void races_observe(struct asynet_run *run, asynet_port chosen)
{
    const struct asynet_step *step = asynet_step(run);
    struct race *races = races_of(run);

    if (!races)
        return;
    if (step->message)
        note_arrival(races, step);
    else if (step->node == asynet_root_of(run) && !races[step->node].level)
        races[step->node] = (struct race){asynet_latest_message_number(run), .level = 1, .is_prompt = true};
    if (chosen != ASYNET_NO_PORT)
        note_choice(run, races, asynet_neighbour(asynet_node(run, step->node), chosen));
}
