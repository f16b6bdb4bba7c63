#include "cli/lab/records.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/options/paths.h"

struct opener {
    const struct arguments *arguments;
    struct arena *arena;
    struct failure *failure;
    VECTOR(struct output_file) opened;
    VECTOR(const char *) made; /* files and folders that were not there */
};

static bool open_output(struct opener *opener, enum option option, const char *name,
                        struct output_file *output)
{
    const char *folder = option_value(opener->arguments, option);
    const char *what = arena_format(opener->arena, "--%s", option_specs[option].name);

    if (!folder)
        return true;
    if (!*folder)
        return REFUSE(opener->failure, "%s needs the name of a folder", what);
    output->path = arena_format(opener->arena, "%s/%s", folder, name);
    if (!paths_check_output(opener->arguments, what, output->path, opener->failure))
        return false;
    if (mkdir(folder, 0777) == 0)
        PUSH(opener->made, folder);

    bool is_new = lstat(output->path, &(struct stat){0}) < 0;

    output->file = open(output->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (output->file < 0)
        return REFUSE(opener->failure, "%s: cannot write %s: %s", what, output->path, strerror(errno));
    if (is_new)
        PUSH(opener->made, output->path);
    PUSH(opener->opened, *output);
    return true;
}

static bool open_each(struct plan *plan, struct opener *opener)
{
    const struct lab_node *nodes = plan->lab.board->nodes;
    int counts[LAB_NODE_LIMIT] = {0};
    bool opened = open_output(opener, OPTION_LOGS, "faults.txt", &plan->fault_log);

    for (size_t i = 0; opened && i < plan->services.count; i++) {
        struct service *service = &plan->services.at[i];
        int number = ++counts[service->node];
        const char *host = nodes[service->node].host;

        opened = open_output(opener, OPTION_LOGS,
                             number == 1 ? arena_format(opener->arena, "%s.log", host)
                                         : arena_format(opener->arena, "%s.%d.log", host, number),
                             &service->log);
    }
    for (int32_t node = 0; opened && node < plan->lab.topology.node_count; node++)
        opened = open_output(opener, OPTION_PCAP, arena_format(opener->arena, "%s.pcap", nodes[node].host),
                             &plan->captures[node]);
    return opened;
}

/* A device or a pipe has nothing to empty. */
static bool empty(const struct output_file *output, struct failure *failure)
{
    return ftruncate(output->file, 0) == 0 || errno == EINVAL ||
           FAIL(failure, "cannot write %s: %s", output->path, strerror(errno));
}

bool records_open(struct plan *plan, const struct arguments *arguments, struct failure *failure)
{
    struct opener opener = {arguments, &plan->setup.arena, failure};
    bool opened = open_each(plan, &opener);

    for (size_t i = 0; opened && i < opener.opened.count; i++)
        opened = empty(&opener.opened.at[i], failure);
    while (!opened && opener.made.count)
        remove(opener.made.at[--opener.made.count]);
    free(opener.opened.at);
    free(opener.made.at);
    return opened;
}
