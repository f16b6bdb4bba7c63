#include "drivers/explore/explorer.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "engine/node/layers/layers.h"
#include "engine/values/gaps.h"

enum { TRIED_VALUES = 16, SAMPLED_VALUES = 3 };

static int64_t choose_draw(void *world, int64_t seeded, int64_t below, bool for_timer)
{
    struct explorer *explorer = ((struct world *)world)->driver.context;

    if (for_timer && !explorer->timed && !explorer->reads_clocks)
        return seeded;
    explorer->sampled |= below > TRIED_VALUES || (below > 1 && explorer->draws == CHOSEN_DRAWS);
    if (explorer->draws == CHOSEN_DRAWS)
        return seeded;

    uint8_t option = explorer->choice->draws[explorer->draws];

    explorer->draw_options[explorer->draws++] = below > TRIED_VALUES ? SAMPLED_VALUES : (uint8_t)below;
    if (below <= TRIED_VALUES || !option)
        return (seeded + option) % below;
    return option == 1   ? 0
           : option == 2 ? below - 1
                         : (int64_t)(mix((uint64_t)seeded, option) % (uint64_t)below);
}

static void on_effect(void *context, const struct event *event)
{
    struct explorer *explorer = context;
    const struct setup *setup = explorer->run->world.setup;

    explorer->has_drawn |= event->kind == EVENT_DRAW;
    explorer->reads_clocks |= event->kind == EVENT_CLOCK;
    explorer->awaits_settling |= event->kind == EVENT_SET_TIMER && event->index < setup->own_timers &&
                                 setup->timers[event->index].background && setup->algorithm->settled &&
                                 !explorer->timed;
    if (event->kind != EVENT_SEND)
        return;

    struct message *message = event->message;

    explorer->sends += message->view.type < setup->own_messages;
    explorer->sampled |= setup_strategy(setup, event->node) == RANDOM_LIES;
    message->digest = message_hash(setup, message) + (uint64_t)message->colour;
    if (setup->source && !is_built_in(setup->messages[message->view.type].record))
        message->digest = gaps_hash(setup->messages[message->view.type].record, message->body,
                                    setup_extent(setup), message->digest);
    for (asynet_id node = 0; message->past && node < setup->topology.node_count; node++)
        message->digest = mix(message->digest, (uint64_t)message->past[node]);
}

static void survey_checks(struct explorer *explorer, const struct asynet_checks *checks)
{
    if (!checks || is_built_in(checks))
        return;
    explorer->has_own_checks |= checks->properties || checks->measure;
    explorer->has_own_invariants |= checks->observe != NULL;
    for (const struct asynet_property *property = checks->properties; property && property->name; property++)
        explorer->has_own_invariants |= property->invariant != NULL;
}

bool explorer_init(struct explorer *explorer, struct asynet_run *run, struct goal goal, int crashes,
                   bool reduces)
{
    const struct setup *setup = run->world.setup;
    bool timeouts = setup->algorithm->model.timing == ASYNET_TIMEOUTS;

    *explorer = (struct explorer){
        run, goal, crashes, reduces, .timed = timeouts || setup->round_time_us, .may_wait = timeouts};
    explorer->seeks_fact = goal.kind != GOAL_VIOLATION && strcmp(goal.name, "messages") != 0;
    explorer->counts_breaches =
        goal.name && TEXT_IS_ANY(goal.name, "fifo-channels", "fifo_channels", "lost_messages");
    run->world.driver = (struct listener){on_effect, explorer};
    run->world.stepper.draw = choose_draw;
    if (setup->source) {
        survey_checks(explorer, setup->algorithm->problem);
        survey_checks(explorer, &setup->algorithm->checks);
    }
    for (size_t i = 0; i < setup->faults.count; i++) {
        enum fault_kind kind = setup->faults.at[i].kind;

        if (kind == FAULT_LINK || kind == FAULT_DROP || kind == FAULT_HOLD)
            return REFUSE(
                run->failure,
                "--at '%s': explore chooses delays itself, and drops or reorders on --channel raw with --loss or --reorder",
                setup->faults.at[i].text);
    }
    for (int32_t arc = 0; setup->raw && arc < setup->links.arc_count; arc++)
        if (link_table_get(&setup->links, arc).duplicate > 0)
            return REFUSE(
                run->failure,
                "explore loses and reorders messages, but does not duplicate them; `asynet sweep` does");
    return setup->topology.node_count <= EXPLORE_NODE_LIMIT ||
           REFUSE(run->failure,
                  "explore takes at most %d nodes; a bad schedule is best looked for in a small case",
                  EXPLORE_NODE_LIMIT);
}

int explorer_crashes_left(const struct explorer *explorer)
{
    const struct world *world = &explorer->run->world;
    int left = explorer->crashes;

    for (size_t i = 0; left && i < world->crashed.count; i++) {
        bool planned = false;

        for (size_t fault = 0; fault < world->stepper.conditions.applied; fault++)
            planned |= world->setup->faults.at[fault].node == world->crashed.at[i];
        left -= !planned;
    }
    return left;
}

struct message *explorer_message(const struct explorer *explorer, const struct choice *choice)
{
    struct message *message = explorer->run->world.oldest[choice->index];

    for (int i = 0; i < choice->position; i++)
        message = message->next;
    return message;
}

struct survey {
    int64_t message_us; /* by when the first message must have come */
    bool busy;          /* one that can come is not background */
};

static int64_t latest_arrival(const struct world *world, const struct message *message)
{
    struct link_model model = link_table_get(&world->setup->links, message->arc);

    /* Retransmissions, and queues under a rate, take any time. */
    if (model.rate_bps || (!world->setup->raw && model.loss + model.corrupt > 0))
        return NEVER;
    return message->sent_us + model.delay_us + model.jitter_us;
}

static void list_raw(const struct explorer *explorer, int32_t arc, choice_list *choices)
{
    const struct world *world = &explorer->run->world;
    struct link_model model = conditions_link(&world->stepper.conditions, arc);
    struct choice choice = {.node = world->setup->topology.head[arc], .index = arc};

    for (const struct message *message = world->oldest[arc]; message && choice.position < INT16_MAX;
         message = world_next_in_flight(world, message), choice.position++) {
        choice.kind = CHOOSE_DELIVERY;
        if (model.loss < 1)
            PUSH(*choices, choice);
        choice.kind = CHOOSE_LOSS;
        if (model.loss > 0 || model.corrupt > 0)
            PUSH(*choices, choice);
        if (model.reorder == 0 && !model.jitter_us)
            return;
    }
}

static struct survey list_messages(const struct explorer *explorer, choice_list *choices)
{
    const struct world *world = &explorer->run->world;
    const struct setup *setup = world->setup;
    struct survey survey = {NEVER};

    FOR_EACH_BUSY_ARC (arc, world) {
        const struct message *message = world->oldest[arc];

        if (!setup->raw && world->was_cut && conditions_is_cut(&world->stepper.conditions, arc))
            continue;
        if (setup->raw)
            list_raw(explorer, arc, choices);
        else
            PUSH(*choices, (struct choice){CHOOSE_DELIVERY, .node = message->view.to, .index = arc});
        if (explorer->timed || explorer->reads_clocks)
            survey.message_us = least(survey.message_us, latest_arrival(world, message));
        for (; message && !survey.busy; message = world_next_in_flight(world, message))
            survey.busy = !setup->messages[message->view.type].background;
    }
    return survey;
}

static int64_t first_deadline(const struct world *world)
{
    int64_t first_us = conditions_next_fault(&world->stepper.conditions);

    for (int64_t i = 0; i < (int64_t)world->setup->topology.node_count * world->setup->timer_count; i++)
        first_us = least(first_us, world->stepper.deadlines[i]);
    return first_us;
}

/* Where the algorithm relies on timing, only the earliest can come, and only once no message is overdue. */
static void list_timers(const struct explorer *explorer, int64_t message_us, choice_list *choices)
{
    const struct world *world = &explorer->run->world;
    int64_t fault_us = conditions_next_fault(&world->stepper.conditions),
            first_us = explorer->timed ? first_deadline(world) : NEVER - 1;

    if (!explorer->timed && message_us != NEVER && message_us > world->now_us)
        PUSH(*choices, (struct choice){CHOOSE_WAIT, .node = ASYNET_NO_NODE});
    if (explorer->timed && first_us >= message_us) {
        if (explorer->may_wait && message_us > world->now_us && first_us != NEVER)
            PUSH(*choices, (struct choice){CHOOSE_WAIT, .node = ASYNET_NO_NODE});
        return;
    }
    if (fault_us <= first_us && fault_us != NEVER)
        PUSH(*choices, (struct choice){CHOOSE_PLANNED, .node = ASYNET_NO_NODE});
    for (int timer = 0; timer < world->setup->timer_count && !(explorer->timed && fault_us <= first_us);
         timer++)
        for (asynet_id node = 0; node < world->setup->topology.node_count; node++)
            if (*stepper_deadline(&world->stepper, node, timer) <= first_us)
                PUSH(*choices, (struct choice){CHOOSE_TIMER, .node = node, .index = timer});
}

/* A message that only joins its round's inbox runs no handler, so one order of those stands for all. */
static bool keep_inert_delivery(const struct explorer *explorer, choice_list *choices, size_t first)
{
    const struct setup *setup = explorer->run->world.setup;

    if (!explorer->reduces || explorer->sees_steps || !setup_has_rounds(setup) || setup->raw ||
        (setup->round_time_us && (setup->round_time_us <= setup->largest_delay_us || !setup->clean_links)))
        return false;
    for (size_t i = first; i < choices->count; i++)
        if (explorer_message(explorer, &choices->at[i])->view.type != ROUND_MARKER(setup)) {
            choices->at[first] = choices->at[i];
            choices->count = first + 1;
            return true;
        }
    return false;
}

static bool list_start(const struct explorer *explorer, choice_list *choices)
{
    struct asynet_run *run = explorer->run;
    asynet_id node = 0;

    if (!conditions_next_fault(&run->world.stepper.conditions)) {
        PUSH(*choices, (struct choice){CHOOSE_PLANNED, .node = ASYNET_NO_NODE});
        return true;
    }
    if (!run->world.unstarted)
        return false;
    while (asynet_has_started(run, node) || !asynet_is_up(run, node))
        node++;
    PUSH(*choices, (struct choice){CHOOSE_START, .node = node});
    if (explorer_crashes_left(explorer))
        PUSH(*choices, (struct choice){CHOOSE_CRASH, .node = node});
    return true;
}

bool explorer_list(struct explorer *explorer, choice_list *choices)
{
    struct asynet_run *run = explorer->run;
    const struct world *world = &run->world;
    size_t first = choices->count;

    if (list_start(explorer, choices))
        return false;

    struct survey survey = list_messages(explorer, choices);

    if (keep_inert_delivery(explorer, choices, first))
        return false;
    if (world->setup->timer_count || world->setup->faults.count || explorer->reads_clocks)
        list_timers(explorer, survey.message_us, choices);
    run->unsettled_step = 0;

    bool at_rest = choices->count == first ||
                   (!survey.busy && !world->stepper.foreground_timers &&
                    conditions_next_fault(&world->stepper.conditions) == NEVER && !run_is_unsettled(run));

    if (at_rest)
        choices->count = first;
    for (asynet_id node = 0; explorer->crashes && explorer_crashes_left(explorer) && node < asynet_nodes(run);
         node++)
        if (asynet_is_up(run, node))
            PUSH(*choices, (struct choice){CHOOSE_CRASH, .node = node});
    return at_rest;
}

static void take_step(struct explorer *explorer, const struct choice *choice)
{
    struct world *world = &explorer->run->world;
    struct event cause = {.kind = choice->kind == CHOOSE_START   ? EVENT_START
                                  : choice->kind == CHOOSE_TIMER ? EVENT_TIMER
                                                                 : EVENT_DELIVER,
                          .node = choice->node,
                          .index = choice->index};
    struct health *health = &world->stepper.conditions.health[choice->node];
    bool crashes = choice->crash_after && !health->sends_left && explorer_crashes_left(explorer);

    if (cause.kind == EVENT_DELIVER)
        cause.message = explorer_message(explorer, choice);
    if (crashes)
        health->sends_left = choice->crash_after;
    run_step(explorer->run,
             cause.kind == EVENT_TIMER
                 ? most(world->now_us, *stepper_deadline(&world->stepper, choice->node, choice->index))
                 : world->now_us,
             &cause);
    if (crashes)
        health->sends_left = 0;
}

struct kept_body {
    struct message *message;
    void *body;
};

static struct kept_body keep_body(const struct setup *setup, struct message *message)
{
    return (struct kept_body){message_share(message), value_create(setup->messages[message->view.type].record,
                                                                   message->view.body, setup_extent(setup))};
}

static void put_body_back(const struct setup *setup, struct kept_body kept)
{
    const struct asynet_record *record = setup->messages[kept.message->view.type].record;

    if (record) {
        value_release(record, kept.message->body, setup_extent(setup));
        memcpy(kept.message->body, kept.body, record->size);
        free(kept.body);
    }
    message_release(setup, kept.message);
}

/* A user's handler may cast the const away, and change a message before it passes it on. Checkpoints share
 * that message, and other schedules will deliver it again. */
static void take_step_keeping_bodies(struct explorer *explorer, const struct choice *choice)
{
    const struct setup *setup = explorer->run->world.setup;
    const struct layers *layers = explorer->run->world.stepper.nodes[choice->node].layers;
    VECTOR(struct kept_body) kept = {0};

    if (choice->kind == CHOOSE_DELIVERY)
        PUSH(kept, keep_body(setup, explorer_message(explorer, choice)));
    for (size_t i = 0; layers && i < layers->inbox.count; i++)
        PUSH(kept, keep_body(setup, layers->inbox.at[i]));
    take_step(explorer, choice);
    for (size_t i = 0; i < kept.count; i++)
        put_body_back(setup, kept.at[i]);
    free(kept.at);
}

bool explorer_take(struct explorer *explorer, const struct choice *choice)
{
    struct world *world = &explorer->run->world;
    choice_list ignored = {0};

    explorer->choice = choice;
    explorer->draws = explorer->sends = 0;
    explorer->found_name = NULL;
    if (choice->kind <= CHOOSE_TIMER && world->setup->source) {
        take_step_keeping_bodies(explorer, choice);
    } else if (choice->kind <= CHOOSE_TIMER) {
        take_step(explorer, choice);
    } else if (choice->kind == CHOOSE_WAIT) {
        world->now_us = list_messages(explorer, &ignored).message_us;
        free(ignored.at);
    } else if (choice->kind == CHOOSE_PLANNED) {
        world->now_us = most(world->now_us, conditions_next_fault(&world->stepper.conditions));
        world_apply_fault(world);
    } else if (choice->kind == CHOOSE_LOSS) {
        world_lose(world, explorer_message(explorer, choice));
    } else {
        stepper_crash(&world->stepper, choice->node);
    }
    return explorer->run->failed ||
           (explorer->goal.kind == GOAL_VIOLATION &&
            (explorer->found_name = goal_find_violation(&explorer->goal, explorer->run)));
}

bool explorer_conclude(struct explorer *explorer)
{
    run_conclude(explorer->run);
    return goal_is_met(&explorer->goal, explorer->run, &explorer->found_name) || explorer->run->failed;
}
