#include "cli/studio/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/os/processes.h"

enum { REMARK_BYTES = 65536 };

/* The kernel may take a while to end a process, and the server must not wait for that. */
static VECTOR(pid_t) unreaped;

/* It cannot grow, so a handler that prints for ever fills nothing. */
static int open_remarks(void)
{
    int remarks = memfd_create("asynet-remarks", MFD_CLOEXEC | MFD_ALLOW_SEALING);

    if (remarks >= 0 &&
        (ftruncate(remarks, REMARK_BYTES) < 0 || fcntl(remarks, F_ADD_SEALS, F_SEAL_GROW) < 0)) {
        close(remarks);
        return -1;
    }
    return remarks;
}

char *remarks_read(int descriptor)
{
    size_t size = (size_t)least(most(0, lseek(descriptor, 0, SEEK_CUR)), REMARK_BYTES);
    char *text = allocate(size + 1, 1);

    if (pread(descriptor, text, size, 0) < 0)
        *text = '\0';
    return text;
}

static void arrange_descriptors(int output, int remarks, int gift)
{
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(remarks, STDOUT_FILENO);
    dup2(remarks, STDERR_FILENO);
    /* Either may have the number that the other is to get. */
    output = fcntl(output, F_DUPFD, CHILD_GIFT + 1);
    gift = fcntl(gift, F_DUPFD, CHILD_GIFT + 1);
    dup3(output, CHILD_OUTPUT, O_CLOEXEC);
    dup3(gift, CHILD_GIFT, O_CLOEXEC);
    closefrom(CHILD_GIFT + 1);
}

pid_t child_fork(struct child *child, int gift, struct failure *failure)
{
    int remarks = open_remarks(), ends[2];

    if (remarks < 0 || pipe2(ends, O_CLOEXEC) < 0) {
        failure_set(failure, STATUS_FAILED, "cannot open another descriptor: %s", strerror(errno));
        if (remarks >= 0)
            close(remarks);
        return -1;
    }

    pid_t id = process_fork(failure);

    /* Both do, so that the group exists whichever comes first. */
    if (id >= 0)
        setpgid(id, id);
    if (!id) {
        arrange_descriptors(ends[1], remarks, gift);
        return 0;
    }
    close(ends[1]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    *child = (struct child){(pid_t)most(0, id), ends[0], remarks};
    if (id < 0)
        close(ends[0]);
    return id;
}

void child_watch(const struct child *child, poll_list *list)
{
    if (child->id)
        PUSH(*list, (struct pollfd){child->output, POLLIN});
}

static pid_t kill_group(struct child *child)
{
    pid_t id = child->id;

    kill(-id, SIGKILL);
    close(child->output);
    child->id = 0;
    return id;
}

int child_await(struct child *child)
{
    return process_wait(kill_group(child));
}

void child_stop(struct child *child)
{
    if (child->id)
        PUSH(unreaped, kill_group(child));
}

void child_free(struct child *child)
{
    child_stop(child);
    if (child->remarks)
        close(child->remarks);
    *child = (struct child){0};
}

void children_reap(bool waits)
{
    for (size_t i = unreaped.count; i--;)
        if (waitpid(unreaped.at[i], NULL, waits ? 0 : WNOHANG) != 0)
            unreaped.at[i] = unreaped.at[--unreaped.count];
}
