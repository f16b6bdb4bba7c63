#include "drivers/sim/chooser.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "engine/node/layers/rounds.h"
#include "engine/node/program.h"
#include "engine/node/walk.h"
#include "engine/world/flight.h"

enum { TRIED_VALUES = 16, SAMPLED_VALUES = 3 };

static int64_t choose_draw(struct chooser *chooser, int64_t seeded, int64_t below, bool for_timer)
{
    if (for_timer && !chooser->timed && !chooser->reads_clocks)
        return seeded;
    chooser->sampled |= below > TRIED_VALUES || (below > 1 && chooser->draws == CHOSEN_DRAWS);
    if (chooser->draws == CHOSEN_DRAWS)
        return seeded;

    uint8_t option = chooser->choice->draws[chooser->draws];

    chooser->draw_options[chooser->draws++] = below > TRIED_VALUES ? SAMPLED_VALUES : (uint8_t)below;
    if (below <= TRIED_VALUES || !option)
        return (seeded + option) % below;
    return option == 1   ? 0
           : option == 2 ? below - 1
                         : (int64_t)(mix((uint64_t)seeded, option) % (uint64_t)below);
}

static int64_t on_draw(void *context, int64_t seeded, int64_t below, bool for_timer)
{
    struct chooser *chooser = context;
    int64_t chosen = choose_draw(chooser, seeded, below, for_timer);

    return chooser->scribe.draw ? chooser->scribe.draw(chooser->scribe.context, chosen, seeded, below)
                                : chosen;
}

uint64_t message_digest(const struct setup *setup, const struct message *message)
{
    uint64_t envelope =
                 mix(mix((uint64_t)message->view.type, (uint64_t)message->round), (uint64_t)message->colour),
             digest = hash_whole_value(setup, setup->messages[message->view.type].record, message->body,
                                       setup_extent(setup), envelope);

    for (asynet_id node = 0; message->past && node < setup->topology.node_count; node++)
        digest = mix(digest, (uint64_t)message->past[node]);
    return digest;
}

static int64_t latest_arrival(const struct world *world, const struct message *message)
{
    struct link_model model = link_table_get(&world->setup->links, message->arc);

    /* Retransmissions, and queues under a rate, take any time. */
    if (link_model_timing(&model) & TIMING_QUEUES || (!world->setup->raw && model.loss + model.corrupt > 0))
        return NEVER;
    return message->sent_us + model.delay_us + link_model_spread_us(&model);
}

/* In a hurry the clock stands at 0, so each timer is due as early as it can be, and each message counts as
 * sent as late as it can be. */
static void watch_race(struct chooser *chooser, const struct event *event)
{
    const struct world *world = &chooser->run->world;
    struct timer_race *race = &chooser->race;

    if (event->kind == EVENT_SET_TIMER)
        race->shortest_timer_us = least(race->shortest_timer_us, event->due_us - world->now_us);
    if (event->kind == EVENT_SEND && chooser->hurries) {
        event->message->sent_us = chooser->latest_us;
        race->last_arrival_us = most(race->last_arrival_us, latest_arrival(world, event->message));
    }
}

static void on_effect(void *context, const struct event *event)
{
    struct chooser *chooser = context;
    const struct setup *setup = chooser->run->world.setup;

    chooser->has_drawn |= event->kind == EVENT_DRAW;
    chooser->reads_clocks |= event->kind == EVENT_CLOCK;
    chooser->awaits_settling |= event->kind == EVENT_SET_TIMER && event->timer < setup->own_timers &&
                                setup->timers[event->timer].background && setup->algorithm->settled &&
                                !chooser->timed;
    chooser->has_background |=
        event->kind == EVENT_SET_TIMER && setup->timers[event->timer].background && !chooser->timed;
    if (chooser->may_wait)
        watch_race(chooser, event);
    if (event->kind != EVENT_SEND)
        return;

    struct message *message = event->message;

    chooser->sends += message->view.type < setup->own_messages;
    chooser->sent_on |= arc_bit(message->arc);
    chooser->has_background |= setup->messages[message->view.type].background;
    chooser->sampled |= setup_strategy(setup, event->node) == RANDOM_LIES;
    message->digest = message_digest(setup, message);
}

bool chooser_init(struct chooser *chooser, struct asynet_run *run, struct fault_budget budget, bool reduces)
{
    const struct setup *setup = run->world.setup;
    bool timeouts = setup->algorithm->model.timing == ASYNET_TIMEOUTS || setup_repairs(setup);

    *chooser = (struct chooser){run,
                                budget,
                                reduces,
                                .timed = timeouts || setup->round_time_us,
                                .may_wait = timeouts,
                                .race = {NEVER}};
    assert(setup->explored);
    world_attach_driver(&run->world, (struct owner){on_effect, chooser, on_draw});
    for (size_t i = 0; i < setup->faults.count; i++)
        if (fault_disturbs_link(&setup->faults.at[i]))
            return REFUSE(
                run->failure,
                "--at '%s': explore chooses delays itself, and drops or reorders on --channel raw with --loss or --reorder",
                setup->faults.at[i].text);
    return setup->topology.node_count <= CHOOSER_NODE_LIMIT ||
           REFUSE(run->failure,
                  "explore takes at most %d nodes; a bad schedule is best looked for in a small case",
                  CHOOSER_NODE_LIMIT);
}

/* The plan has crashed this node, or soon will, and has not restarted it. */
static bool is_left_to_the_plan(const struct world *world, asynet_id node)
{
    for (size_t i = world_conditions(world)->applied; i--;) {
        const struct fault *fault = &world->setup->faults.at[i];

        if (fault->kind->kills && fault->node == node)
            return !fault->kind->revives;
    }
    return false;
}

static int count_down_by_choice(const struct world *world)
{
    int count = 0;

    for (asynet_id node = 0; world->crashed.count && node < world->setup->topology.node_count; node++)
        count += !conditions_is_up(world_conditions(world), node) && !is_left_to_the_plan(world, node);
    return count;
}

static int restarts_left(const struct chooser *chooser)
{
    return chooser->budget.restarts - chooser->run->world.chosen_restarts;
}

int chooser_crashes_left(const struct chooser *chooser)
{
    return chooser_has_budget(chooser)
               ? chooser->budget.crashes + restarts_left(chooser) - count_down_by_choice(&chooser->run->world)
               : 0;
}

struct message *chooser_message(const struct chooser *chooser, const struct choice *choice)
{
    struct message *message = chooser->run->world.oldest[choice->index];

    for (int i = 0; i < choice->position; i++)
        message = message->next;
    return message;
}

struct survey {
    int64_t message_us; /* by when the first message must have come */
    bool busy;          /* one that can come is not background */
};

static void list_raw(const struct chooser *chooser, int32_t arc, choice_list *choices)
{
    const struct world *world = &chooser->run->world;
    struct link_model model = conditions_link(world_conditions(world), arc);
    struct choice choice = {.node = world->setup->topology.head[arc], .index = arc};

    for (const struct message *message = world->oldest[arc]; message && choice.position < INT16_MAX;
         message = world_next_in_flight(world, message), choice.position++) {
        choice.kind = CHOOSE_DELIVERY;
        if (model.loss < 1)
            PUSH(*choices, choice);
        choice.leaves_copy = true;
        if (model.loss < 1 && model.duplicate > 0 && !message->is_copy)
            PUSH(*choices, choice);
        choice.leaves_copy = false;
        choice.kind = CHOOSE_LOSS;
        if ((model.loss > 0 || model.corrupt > 0) && !message->is_copy)
            PUSH(*choices, choice);
        if (!(link_model_timing(&model) & (TIMING_SPREADS | TIMING_HASTENS)))
            return;
    }
}

static struct survey list_messages(const struct chooser *chooser, choice_list *choices)
{
    const struct world *world = &chooser->run->world;
    const struct setup *setup = world->setup;
    struct survey survey = {NEVER};
    bool raw = setup->raw, may_be_cut = !raw && world->was_cut,
         needs_time = chooser->timed || chooser->reads_clocks;

    FOR_EACH_BUSY_ARC (arc, world) {
        const struct message *message = world->oldest[arc];

        if (world->was_cut && conditions_is_paused(world_conditions(world), message->view.to))
            continue;
        if (may_be_cut && conditions_is_severed(world_conditions(world), arc))
            continue;
        if (raw)
            list_raw(chooser, arc, choices);
        else
            PUSH(*choices, (struct choice){CHOOSE_DELIVERY, .node = message->view.to, .index = arc});
        if (needs_time)
            survey.message_us = least(survey.message_us, latest_arrival(world, message));
        for (; message && !survey.busy; message = world_next_in_flight(world, message))
            survey.busy = !setup->messages[message->view.type].background;
    }
    return survey;
}

static int64_t deadline_unless_paused(const struct world *world, asynet_id node, int timer)
{
    return conditions_is_paused(world_conditions(world), node) ? NEVER : world_deadline(world, node, timer);
}

static int64_t first_deadline(const struct world *world)
{
    int64_t first_us = world_next_fault(world);

    for (asynet_id node = 0; node < world->setup->topology.node_count; node++)
        for (int timer = 0; timer < world->setup->timer_count; timer++)
            first_us = least(first_us, deadline_unless_paused(world, node, timer));
    return first_us;
}

/* Where the algorithm relies on timing, only the earliest can come, and only once no message is overdue. */
static void list_timers(const struct chooser *chooser, int64_t message_us, choice_list *choices)
{
    const struct world *world = &chooser->run->world;
    int64_t fault_us = world_next_fault(world), first_us = chooser->timed ? first_deadline(world) : NEVER - 1;

    if (!chooser->timed && message_us != NEVER && message_us > world->now_us)
        PUSH(*choices, (struct choice){CHOOSE_WAIT, .node = ASYNET_NO_NODE});
    if (chooser->timed && first_us >= message_us) {
        if (chooser->may_wait && !chooser->hurries && message_us > world->now_us && first_us != NEVER)
            PUSH(*choices, (struct choice){CHOOSE_WAIT, .node = ASYNET_NO_NODE});
        return;
    }
    if (fault_us <= first_us && fault_us != NEVER)
        PUSH(*choices, (struct choice){CHOOSE_PLANNED, .node = ASYNET_NO_NODE});
    for (int timer = 0; timer < world->setup->timer_count && !(chooser->timed && fault_us <= first_us);
         timer++)
        for (asynet_id node = 0; node < world->setup->topology.node_count; node++)
            if (deadline_unless_paused(world, node, timer) <= first_us)
                PUSH(*choices, (struct choice){CHOOSE_TIMER, .node = node, .index = timer});
}

bool rounds_are_kept(const struct setup *setup)
{
    return setup_has_rounds(setup) && !setup->raw &&
           (!setup->round_time_us || (setup->round_time_us > setup->largest_delay_us && setup->clean_links));
}

/* A message that only joins its round's inbox runs no handler, so one order of those stands for all.
 * Under a synchronizer none is inert, as each is acknowledged. */
static bool keep_inert_delivery(const struct chooser *chooser, choice_list *choices, size_t first)
{
    const struct setup *setup = chooser->run->world.setup;

    if (!chooser->reduces || chooser->sees_steps || chooser->in_lock_step || !rounds_are_kept(setup) ||
        setup_has_synchronizer(setup))
        return false;
    for (size_t i = first; i < choices->count; i++)
        if (chooser_message(chooser, &choices->at[i])->view.type != ROUND_MARKER(setup)) {
            choices->at[first] = choices->at[i];
            choices->count = first + 1;
            return true;
        }
    return false;
}

/* A round's messages come before the timers that end it. */
static int place_in_rounds(const struct chooser *chooser, const struct choice *choice)
{
    return choice->kind == CHOOSE_DELIVERY ? 2 * chooser_message(chooser, choice)->round
                                           : 2 * asynet_round(asynet_node(chooser->run, choice->node)) + 1;
}

static void keep_earliest(const struct chooser *chooser, choice_list *choices, size_t first)
{
    for (; choices->count > first + 1; choices->count--)
        if (place_in_rounds(chooser, &choices->at[choices->count - 1]) <
            place_in_rounds(chooser, &choices->at[first]))
            choices->at[first] = choices->at[choices->count - 1];
}

void chooser_list_past_rest(const struct chooser *chooser, choice_list *choices)
{
    size_t first = choices->count;

    list_messages(chooser, choices);
    keep_earliest(chooser, choices, first);
}

static bool list_start(const struct chooser *chooser, choice_list *choices)
{
    struct asynet_run *run = chooser->run;
    asynet_id node = 0;

    if (!world_next_fault(&run->world)) {
        PUSH(*choices, (struct choice){CHOOSE_PLANNED, .node = ASYNET_NO_NODE});
        return true;
    }
    if (!world_has_unstarted(&run->world))
        return false;
    while (asynet_has_started(run, node) || !conditions_is_running(world_conditions(&run->world), node))
        node++;
    PUSH(*choices, (struct choice){CHOOSE_START, .node = node});
    if (chooser_crashes_left(chooser))
        PUSH(*choices, (struct choice){CHOOSE_CRASH, .node = node});
    return true;
}

/* A node that is up must crash in order to restart. */
static void list_node_faults(const struct chooser *chooser, choice_list *choices)
{
    const struct asynet_run *run = chooser->run;
    bool may_crash = chooser_crashes_left(chooser) > 0;

    for (asynet_id node = 0; may_crash && node < asynet_nodes(run); node++)
        if (asynet_is_up(run, node))
            PUSH(*choices, (struct choice){CHOOSE_CRASH, .node = node});
    for (asynet_id node = 0; restarts_left(chooser) && node < asynet_nodes(run); node++)
        if ((may_crash || !asynet_is_up(run, node)) && !is_left_to_the_plan(&run->world, node))
            PUSH(*choices, (struct choice){CHOOSE_RESTART, .node = node});
}

bool chooser_list(struct chooser *chooser, choice_list *choices)
{
    struct asynet_run *run = chooser->run;
    const struct world *world = &run->world;
    size_t first = choices->count;

    if (list_start(chooser, choices))
        return false;

    struct survey survey = list_messages(chooser, choices);

    if (keep_inert_delivery(chooser, choices, first))
        return false;
    if (world->setup->timer_count || world->setup->faults.count || chooser->reads_clocks)
        list_timers(chooser, survey.message_us, choices);
    run->unsettled_step = 0;

    bool at_rest = choices->count == first || (!survey.busy && !world_has_foreground_timers(world) &&
                                               world_next_fault(world) == NEVER && !run_is_unsettled(run));

    if (at_rest)
        choices->count = first;
    else if (chooser->in_lock_step)
        keep_earliest(chooser, choices, first);
    if (!chooser_has_budget(chooser))
        return at_rest;
    list_node_faults(chooser, choices);
    return at_rest && count_down_by_choice(world) <= chooser->budget.crashes;
}

static void take_step(struct chooser *chooser, const struct choice *choice)
{
    struct world *world = &chooser->run->world;
    struct event cause = {.kind = choice->kind == CHOOSE_START   ? EVENT_START
                                  : choice->kind == CHOOSE_TIMER ? EVENT_TIMER
                                                                 : EVENT_DELIVER,
                          .node = choice->node,
                          .timer = choice->index};
    bool crashes = choice->crash_after &&
                   !conditions_health(world_conditions(world), choice->node).sends_left &&
                   chooser_crashes_left(chooser);

    if (cause.kind == EVENT_DELIVER)
        cause.message = chooser_message(chooser, choice);
    if (chooser->hurries)
        chooser->latest_us = cause.kind == EVENT_DELIVER ? latest_arrival(world, cause.message) : 0;
    if (cause.kind == EVENT_TIMER)
        chooser->race.last_arrival_us = NEVER;
    if (choice->leaves_copy)
        world_duplicate(world, cause.message);
    if (crashes)
        world_crash_after(world, choice->node, choice->crash_after);
    run_step(chooser->run,
             cause.kind == EVENT_TIMER
                 ? most(world->now_us, world_deadline(world, choice->node, choice->index))
                 : world->now_us,
             &cause);
    if (crashes)
        world_crash_after(world, choice->node, 0);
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
static void take_step_keeping_bodies(struct chooser *chooser, const struct choice *choice)
{
    const struct setup *setup = chooser->run->world.setup;
    const struct rounds *rounds = rounds_of(world_node(&chooser->run->world, choice->node));
    VECTOR(struct kept_body) kept = {0};

    if (choice->kind == CHOOSE_DELIVERY)
        PUSH(kept, keep_body(setup, chooser_message(chooser, choice)));
    for (size_t i = 0; rounds && i < rounds->inbox.count; i++)
        PUSH(kept, keep_body(setup, rounds->inbox.at[i]));
    take_step(chooser, choice);
    for (size_t i = 0; i < kept.count; i++)
        put_body_back(setup, kept.at[i]);
    free(kept.at);
}

bool chooser_take(struct chooser *chooser, const struct choice *choice)
{
    struct world *world = &chooser->run->world;
    choice_list ignored = {0};

    if (chooser->scribe.choose)
        chooser->scribe.choose(chooser->scribe.context, choice);
    chooser->choice = choice;
    chooser->draws = chooser->sends = 0;
    chooser->sent_on = 0;
    switch ((enum choice_kind)choice->kind) {
    case CHOOSE_START:
    case CHOOSE_DELIVERY:
    case CHOOSE_TIMER:
        (runs_users_c(world->setup) ? take_step_keeping_bodies : take_step)(chooser, choice);
        break;
    case CHOOSE_WAIT:
        world_set_time(world, list_messages(chooser, &ignored).message_us);
        free(ignored.at);
        break;
    case CHOOSE_PLANNED:
        world_set_time(world, most(world->now_us, world_next_fault(world)));
        world_apply_fault(world);
        break;
    case CHOOSE_LOSS:
        world_lose(world, chooser_message(chooser, choice));
        break;
    case CHOOSE_CRASH:
        world_crash(world, choice->node);
        break;
    case CHOOSE_RESTART:
        world_restart(world, choice->node);
        break;
    }
    return !chooser->run->failed;
}
