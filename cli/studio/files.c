#include "cli/studio/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/os/processes.h"
#include "cli/plugin/plugin.h"

#define COMPILING_US (60 * SECOND)

const struct served_file *files_find(const struct files *files, const char *path, bool is_algorithm)
{
    for (size_t i = 0; i < files->list.count; i++)
        if (files->list.at[i].is_algorithm == is_algorithm && strcmp(files->list.at[i].path, path) == 0)
            return &files->list.at[i];
    return NULL;
}

bool files_add(struct files *files, const char *path, bool is_algorithm, struct failure *failure)
{
    struct stat status;

    if (strcmp(path, "-") == 0)
        return REFUSE(failure, "the studio reads its files again for every run, so name one in place of -");
    if (stat(path, &status) != 0)
        return REFUSE(failure, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return REFUSE(failure, "%s is no plain file, and the studio reads it again for every run", path);
    if (!files_find(files, path, is_algorithm))
        PUSH(files->list, (struct served_file){path, is_algorithm});
    return true;
}

static void forget_object(struct served_file *file)
{
    child_free(&file->compiler);
    if (file->object > 0)
        close(file->object);
    free(file->remarks);
    file->object = 0;
    file->remarks = NULL;
    file->failure = (struct failure){0};
}

static void start_compiler(struct served_file *file)
{
    struct failure *failure = &file->failure;

    forget_object(file);
    file->deadline_us = monotonic_us() + COMPILING_US;
    if ((file->object = memfd_create("asynet-algorithm", MFD_CLOEXEC)) < 0) {
        failure_set(failure, STATUS_FAILED, "cannot open another descriptor: %s", strerror(errno));
    } else if (child_fork(&file->compiler, file->object, failure) == 0) {
        plugin_precompile(file->path, CHILD_GIFT, failure);
        _exit(write(CHILD_OUTPUT, failure, sizeof *failure) < 0);
    }
}

static bool is_same_version(const struct stat *a, const struct stat *b)
{
    return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_ctim.tv_sec == b->st_ctim.tv_sec &&
           a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

void files_look(struct files *files)
{
    for (size_t i = 0; i < files->list.count; i++) {
        struct served_file *file = &files->list.at[i];
        struct stat status;

        if (stat(file->path, &status) != 0)
            status = (struct stat){0};
        if (is_same_version(&status, &file->seen))
            continue;
        file->seen = status;
        files->version++;
        if (file->is_algorithm)
            start_compiler(file);
    }
}

void files_watch(const struct files *files, poll_list *list)
{
    for (size_t i = 0; i < files->list.count; i++)
        child_watch(&files->list.at[i].compiler, list);
}

static void collect(struct served_file *file)
{
    ssize_t size = read(file->compiler.output, &file->failure, sizeof file->failure);

    if (size < 0 && monotonic_us() < file->deadline_us)
        return;
    if (size < 0)
        failure_set(&file->failure, STATUS_FAILED, "%s was still being compiled after %s", file->path,
                    show_duration(COMPILING_US).text);
    else if (!size)
        failure_set(&file->failure, STATUS_FAILED, "the process that compiled %s %s", file->path,
                    process_fate(child_await(&file->compiler)).text);
    file->remarks = remarks_read(file->compiler.remarks);
    child_free(&file->compiler);
}

void files_collect(struct files *files)
{
    for (size_t i = 0; i < files->list.count; i++)
        if (file_is_compiling(&files->list.at[i]))
            collect(&files->list.at[i]);
}

void files_free(struct files *files)
{
    for (size_t i = 0; i < files->list.count; i++)
        forget_object(&files->list.at[i]);
    free(files->list.at);
}
