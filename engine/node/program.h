/* A node's program: a cause goes in, and effects and a new state come out. It acts through the functions of
 * <asynet/node.h>, and leaves its state in asynet_state(). */
#ifndef ENGINE_NODE_PROGRAM_H
#define ENGINE_NODE_PROGRAM_H

#include <string.h>

#include "engine/node/message.h"

/* A step begins with one of the first three. Layers make the others. */
enum cause_kind { CAUSE_START, CAUSE_MESSAGE, CAUSE_TIMER, CAUSE_ROUND, CAUSE_COMPUTE, CAUSE_RECORDED };

struct cause {
    enum cause_kind kind;
    union {
        struct message *message;
        int timer;
        const struct asynet_cut *cut;
    };
};

struct node_program {
    void (*act)(struct asynet_node *node, const struct cause *cause);
    bool (*has_work)(struct asynet_node *node); /* for the round that begins */

    /* For a program that runs outside this process; else NULL. A new process keeps that descriptor open, and
     * gets ready before its clock starts. */
    int (*descriptor)(const struct setup *setup);
    bool (*get_ready)(const struct setup *setup, struct failure *failure);
};

/* Calls the handlers in the algorithm's own tables. */
extern const struct node_program c_handlers;

/* Only then can a value hold more than its fields, or a handler write where it should not. */
static inline bool runs_users_c(const struct setup *setup)
{
    return setup->source && setup->program == &c_handlers;
}

#define HOSTED_SOURCE "exec:" /* begins the source of a hosted program, before its command */

static inline bool is_hosted_source(const char *source)
{
    return source && strncmp(source, HOSTED_SOURCE, strlen(HOSTED_SOURCE)) == 0;
}

static inline bool runs_users_code(const struct setup *setup)
{
    return setup->source || setup->marking.file.path;
}

/* Advice to its author must not be spelt as in C. */
static inline bool runs_users_python(const struct setup *setup)
{
    return setup->source && setup->program->descriptor;
}

#endif
