/* Each node counts its lives, and in the first greets the others. It counts `before` ahead of each send, and
 * `after` behind it. Only `heard` is not stable. */
#include <asynet/asynet.h>

struct entry {
    int life;
    char word[8];
};

struct state {
    int lives, before, after, heard;
    bool *told;
    ASYNET_LIST(struct entry) log;
    int64_t optional;
};

struct settings {
    bool stable;
};

static const struct asynet_record entry_record =
    ASYNET_RECORD(struct entry, ASYNET_FIELD(struct entry, life, ASYNET_INT),
                  ASYNET_FIELD(struct entry, word, ASYNET_TEXT));

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_FIELD(struct state, lives, ASYNET_INT, .stable = true),
                  ASYNET_FIELD(struct state, before, ASYNET_INT, .stable = true),
                  ASYNET_FIELD(struct state, after, ASYNET_INT, .stable = true),
                  ASYNET_FIELD(struct state, heard, ASYNET_INT),
                  ASYNET_PER_PORT(struct state, told, ASYNET_BOOL, .stable = true),
                  ASYNET_LIST_OF(struct state, log, ASYNET_STRUCT, .record = &entry_record, .stable = true),
                  ASYNET_FIELD(struct state, optional, ASYNET_INT, .stable = ASYNET_BY_SETTING));

static const struct asynet_record settings_record =
    ASYNET_RECORD(struct settings, ASYNET_FIELD(struct settings, stable, ASYNET_BOOL, .initial = "yes"));

static void start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->optional++;
    asynet_append(&state->log, &(struct entry){++state->lives, "born"});
    for (asynet_port port = 0; state->lives == 1 && port < asynet_degree(node); port++) {
        state->before++;
        state->told[port] = true;
        asynet_send(node, port, 0, NULL);
        state->after++;
    }
}

static void on_hello(struct asynet_node *node, asynet_port from, const void *body)
{
    ((struct state *)asynet_state(node))->heard++;
}

const struct asynet_algorithm asynet_algorithm = {
    .name = "diary",
    .sample = "complete:4",
    .model.tolerates = ASYNET_CRASHES | ASYNET_RESTARTS,
    .state = &state_record,
    .settings = &settings_record,
    .messages = (const struct asynet_message_type[]){{"hello", on_hello}, {0}},
    .start = start,
};
