/* All that is kept of a loaded file. */
#ifndef DRIVERS_PYTHON_FILE_H
#define DRIVERS_PYTHON_FILE_H

#include "drivers/python/interpreter.h"
#include "drivers/python/knowledge.h"
#include "drivers/python/memo.h"

struct loaded_file {
    struct python_file public; /* it must come first */
    struct interpreter interpreter;
    struct knowledge knowledge;
    struct memo memo;
    json_t *description;                 /* the tables borrow its texts */
    const struct asynet_field *document; /* in the state of an algorithm */
    const struct problem *problem;       /* that the algorithm names, or NULL */
    VECTOR(int64_t) answers;             /* to the questions of the step under way */
    bool asks_for_cuts;                  /* its checks do */
    struct arena arena;
};

static inline struct loaded_file *file_of(const struct setup *setup)
{
    return (struct loaded_file *)setup->algorithm;
}

/* Code that may not be pure is asked each time, so that it shows. A search, which says that it is no proof
 * then, cannot afford that. */
static inline bool file_remembers(const struct loaded_file *file, const struct setup *setup)
{
    return !file->public.impurity || setup->explored;
}

#endif
