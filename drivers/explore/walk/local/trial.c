#include "drivers/explore/walk/local/trial.h"

#include <fcntl.h>
#include <unistd.h>

#include "drivers/sim/chooser.h"
#include "engine/node/effects.h"
#include "engine/node/program.h"
#include "engine/node/stepper.h"
#include "engine/node/walk.h"

static void on_effect(void *context, const struct event *event)
{
    struct trial *trial = context;
    const struct setup *setup = trial->stepper.setup;

    if (event->kind == EVENT_SEND) {
        PUSH(trial->outputs,
             (struct local_output){event->message->arc, message_digest(setup, event->message)});
    } else if (event->kind == EVENT_NOTE) {
        uint64_t digest = hash_whole_value(setup, setup->algorithm->notes[event->note.type].record,
                                           event->note.body, setup_extent(setup), (uint64_t)event->note.type);

        PUSH(trial->outputs, (struct local_output){NO_ARC, digest});
    } else if (event->kind != EVENT_SET_TIMER) {
        trial->is_opaque = true;
    }
}

void trial_init(struct trial *trial, const struct setup *setup)
{
    *trial = (struct trial){.silence = -1, .errors = -1};
    if (runs_users_c(setup)) {
        trial->silence = open("/dev/null", O_WRONLY | O_CLOEXEC);
        trial->errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    }
    stepper_init(&trial->stepper, setup, (struct owner){on_effect, trial});
}

void trial_free(struct trial *trial)
{
    stepper_free(&trial->stepper);
    free(trial->outputs.at);
    if (trial->silence >= 0)
        close(trial->silence);
    if (trial->errors >= 0)
        close(trial->errors);
}

static void restore(const struct setup *setup, const struct asynet_record *record, void *value,
                    struct extent extent, const char *saved)
{
    walk_value(&(struct walk){WALK_RESTORE, setup, .at = (char *)saved}, record, value, extent);
}

static void restore_node(struct stepper *stepper, const struct saved_state *state)
{
    const struct setup *setup = stepper->setup;
    struct asynet_node *node = &stepper->nodes[state->node];

    restore(setup, setup->algorithm->state, stepper_state(stepper, node->id),
            setup_extent_at(setup, node->id), state->value);
    node->started = true;
    for (int timer = 0; timer < setup->timer_count; timer++)
        node_set_timer(node, timer, state->timers >> timer & 1 ? 0 : NEVER);
}

static struct message *restore_message(const struct setup *setup, struct local_input input)
{
    struct message *message =
        message_create(setup, topology_tail(&setup->topology, input.arc), input.arc, input.type, NULL);

    restore(setup, setup->messages[input.type].record, message->body, setup_extent(setup), input.body);
    return message;
}

/* An assertion may rightly fail here, and the user should not hear of it. */
static bool step_in_silence(struct trial *trial, const struct event *cause)
{
    static struct failure unheard;

    if (trial->errors >= 0)
        dup2(trial->silence, STDERR_FILENO);

    bool is_lawful = stepper_step(&trial->stepper, 0, cause, &unheard);

    if (trial->errors >= 0)
        dup2(trial->errors, STDERR_FILENO);
    return is_lawful;
}

bool trial_take(struct trial *trial, const struct saved_state *from, struct local_input input)
{
    const struct setup *setup = trial->stepper.setup;
    struct event cause = input.arc == NO_ARC ? (struct event){EVENT_TIMER, from->node, .timer = input.type}
                                             : (struct event){EVENT_DELIVER, from->node,
                                                              .message = restore_message(setup, input)};

    trial->outputs.count = 0;
    trial->is_opaque = false;
    restore_node(&trial->stepper, from);

    bool is_lawful = step_in_silence(trial, &cause);

    trial->has_failed |= !is_lawful;
    if (cause.kind == EVENT_DELIVER)
        message_release(setup, cause.message);
    return is_lawful && !trial->is_opaque;
}
