/* A handler that misbehaves on its first message, in the way that the setting `sin` chooses. */
#include <asynet/asynet.h>

enum sin { CRASH, LOOP, FLOOD, MULTIPLY, BAD_PORT, GLOBAL };

struct settings {
    enum sin sin;
};

struct state {
    int received;
};

static void start(struct asynet_node *node)
{
    if (asynet_is_root(node))
        asynet_send_all(node, 0, NULL);
}

static void on_ping(struct asynet_node *node, asynet_port from, const void *body)
{
    static int shared_by_all;
    const volatile enum sin sin = ((const struct settings *)asynet_settings(node))->sin;

    if (sin == CRASH)
        ((struct state *)body)->received++;
    while (sin == LOOP || sin == FLOOD)
        if (sin == FLOOD)
            asynet_send(node, from, 0, NULL);
    for (int i = 0; sin == MULTIPLY && i < 100; i++)
        asynet_send(node, from, 0, NULL);
    if (sin == BAD_PORT)
        asynet_send(node, 7, 0, NULL);
    if (sin == GLOBAL && !shared_by_all++)
        asynet_send(node, from, 0, NULL);
}

const struct asynet_algorithm asynet_algorithm = {
    .name = "faulty",
    .sample = "line:2",
    .state = &(const struct asynet_record)ASYNET_RECORD(struct state,
                                                        ASYNET_FIELD(struct state, received, ASYNET_INT)),
    .settings = &(const struct asynet_record)ASYNET_RECORD(
        struct settings,
        ASYNET_FIELD(struct settings, sin, ASYNET_ENUM,
                     .labels = ASYNET_LABELS("crash", "loop", "flood", "multiply", "bad-port", "global"))),
    .messages = (const struct asynet_message_type[]){{"ping", on_ping}, {0}},
    .start = start,
};
