/* A shared object as it lies in memory: what it takes from outside, and where its variables are. */
#ifndef CLI_PLUGIN_OBJECT_H
#define CLI_PLUGIN_OBJECT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

struct import {
    const char *name;
    void **slot; /* where the loader put its address */
    bool is_variable;
};

struct region {
    char *start;
    size_t size;
};

/* It starts as zeros, and lasts as long as the program. */
struct object {
    VECTOR(struct import) imports; /* a name may come more than once */
    VECTOR(struct region) globals;
    struct region code;
    struct region sealed; /* what the loader made read-only once it had written there */
    bool has_thread_locals;
    uint64_t accepted; /* a hash of the globals */
};

/* The handle is one from dlopen(). */
void object_survey(struct object *object, void *handle);
/* What they hold now counts as what they always held. */
void object_accept_globals(struct object *object);
bool object_changed_globals(const struct object *object);
/* Makes the object call another function in place of the one that it imports. */
void object_redirect(const struct object *object, const struct import *import, void *function);

#endif
