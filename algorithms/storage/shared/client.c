#include "algorithms/storage/shared/client.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { POLL_US = 20 * ASYNET_MS };
enum aspect { PAUSE, FUNCTION, KEY, ASPECTS };

const struct asynet_record client_record = CLIENT_RECORD;

const struct asynet_note_type client_notes[] = {
    [NOTE_INVOKE] = {"invoke", &operation_record}, [NOTE_RETURN] = {"return", &operation_record}, {0}};

static struct client *client_of(struct asynet_node *node)
{
    return &((struct store_state *)asynet_state(node))->client;
}

/* The seeded workload. */

/* A number that looks random, but follows from the seed and the operation's place, by SplitMix64's finalizer.
 */
static int64_t choose(struct asynet_node *node, enum aspect aspect, int64_t below)
{
    uint64_t bits = (uint64_t)asynet_input(node) * UINT64_C(0x9e3779b97f4a7c15) +
                    ((uint64_t)asynet_self(node) << 32) + (uint64_t)client_of(node)->position * ASPECTS +
                    aspect;

    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (int64_t)((bits ^ bits >> 31) % (uint64_t)below);
}

/* Values are unique, so that a read shows which write it saw. Whatever the seed, the run opens with a race:
 * the root writes the first key, and the others read it. */
static struct operation seeded_operation(struct asynet_node *node)
{
    const struct workload *workload = asynet_settings(node);
    int position = client_of(node)->position;
    bool race = position == 0 && workload->writes > 0 && workload->writes < 100;
    struct operation operation = {0};

    snprintf(operation.key, KEY_BYTES, "k%" PRId64, race ? 0 : choose(node, KEY, workload->keys));
    if (race ? asynet_is_root(node) : choose(node, FUNCTION, 100) < workload->writes) {
        operation.function = OPERATION_WRITE;
        snprintf(operation.value, VALUE_BYTES, "%" PRId64,
                 (int64_t)asynet_self(node) * workload->operations + position + 1);
    }
    return operation;
}

/* Each of these two gives the pause before the next operation, or ASYNET_NONE if there is none. */
static int64_t seeded_pause(struct asynet_node *node)
{
    const struct workload *workload = asynet_settings(node);

    if (!workload->clients[asynet_self(node)] || client_of(node)->position == workload->operations)
        return ASYNET_NONE;
    return choose(node, PAUSE, workload->pause_us + 1);
}

static int64_t scripted_pause(struct asynet_node *node)
{
    const struct workload *workload = asynet_settings(node);
    struct client *client = client_of(node);

    for (int64_t pause_us = 0; client->position < workload->instructions.count; client->position++) {
        const struct instruction *instruction = &workload->instructions.at[client->position];

        if (instruction->node != asynet_self(node))
            continue;

        int64_t until_due_us = instruction->at_us ? instruction->at_us - asynet_clock(node) : 0;

        pause_us = (until_due_us > pause_us ? until_due_us : pause_us) + instruction->wait_us;
        if (instruction->action != ACTION_WAIT)
            return pause_us;
    }
    return ASYNET_NONE;
}

/* NULL without a script. */
static const struct instruction *current_instruction(struct asynet_node *node)
{
    const struct workload *workload = asynet_settings(node);

    return workload->instructions.count ? &workload->instructions.at[client_of(node)->position] : NULL;
}

static void think(struct asynet_node *node, int64_t pause_us)
{
    client_of(node)->phase = pause_us == ASYNET_NONE ? CLIENT_DONE : CLIENT_THINKING;
    if (pause_us != ASYNET_NONE)
        asynet_set_timer(node, CLIENT_TIMER, pause_us);
}

void client_start(struct asynet_node *node)
{
    const struct workload *workload = asynet_settings(node);

    think(node, workload->instructions.count ? scripted_pause(node) : seeded_pause(node));
}

void client_resume(struct asynet_node *node)
{
    struct client *client = client_of(node);

    if (client->phase == CLIENT_WAITING) {
        client->polls = 0;
        client->position++;
    }
    if (client->phase != CLIENT_GAVE_UP)
        client_start(node);
}

const struct operation *client_invoke(struct asynet_node *node)
{
    const struct instruction *instruction = current_instruction(node);
    struct client *client = client_of(node);

    client->phase = CLIENT_WAITING;
    client->serial++;
    client->operation = instruction ? instruction->operation : seeded_operation(node);
    if (client->operation.function == OPERATION_READ)
        memset(client->operation.value, 0, VALUE_BYTES);
    asynet_note(node, NOTE_INVOKE, &client->operation);
    return &client->operation;
}

bool client_waits_for(struct asynet_node *node, int serial)
{
    return client_of(node)->phase == CLIENT_WAITING && client_of(node)->serial == serial;
}

static bool must_poll_again(const struct instruction *instruction, const char *seen)
{
    if (!instruction || instruction->action != ACTION_AWAIT)
        return false;
    return *instruction->operation.value ? strcmp(seen, instruction->operation.value) != 0 : !*seen;
}

void client_return(struct asynet_node *node, const char *value)
{
    const struct workload *workload = asynet_settings(node);
    struct client *client = client_of(node);
    struct operation operation = client->operation;

    if (operation.function == OPERATION_READ)
        memcpy(operation.value, value, strnlen(value, VALUE_BYTES - 1));
    asynet_note(node, NOTE_RETURN, &operation);
    if (!must_poll_again(current_instruction(node), operation.value)) {
        client->polls = 0;
        client->position++;
        client_start(node);
    } else if (++client->polls < workload->polls) {
        think(node, POLL_US);
    } else {
        client->phase = CLIENT_GAVE_UP;
    }
}
