/* The files on the studio's command line, which are all that a request can reach. An algorithm among them is
 * compiled whenever it is saved. */
#ifndef CLI_STUDIO_FILES_H
#define CLI_STUDIO_FILES_H

#include <sys/stat.h>

#include "cli/studio/child.h"

struct served_file {
    const char *path; /* as typed */
    bool is_algorithm;
    struct stat seen;

    /* Of an algorithm, as it was last saved. */
    struct child compiler;
    int64_t deadline_us;
    int object;             /* for plugin_use_precompiled() */
    struct failure failure; /* why there is none */
    char *remarks;
};

/* It starts as zeros. */
struct files {
    VECTOR(struct served_file) list;
    int64_t version;
};

bool files_add(struct files *files, const char *path, bool is_algorithm, struct failure *failure);
const struct served_file *files_find(const struct files *files, const char *path, bool is_algorithm);

/* Notices what was saved. */
void files_look(struct files *files);
void files_watch(const struct files *files, poll_list *list);
/* Takes the word of compilers that are done. */
void files_collect(struct files *files);
void files_free(struct files *files);

static inline bool file_is_compiling(const struct served_file *file)
{
    return file && file->compiler.id;
}

#endif
