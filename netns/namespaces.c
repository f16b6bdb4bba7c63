#include "netns/namespaces.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool write_setting(const char *path, const char *text)
{
    int file = open(path, O_WRONLY | O_CLOEXEC);
    bool written = file >= 0 && write(file, text, strlen(text)) > 0;

    if (file >= 0)
        close(file);
    return written;
}

static bool map_to_itself(const char *path, unsigned id)
{
    char map[64];

    snprintf(map, sizeof map, "%u %u 1", id, id);
    return write_setting(path, map);
}

static bool setting_is(const char *path, int digit)
{
    FILE *file = fopen(path, "r");
    bool same = file && getc(file) == digit;

    if (file)
        fclose(file);
    return same;
}

/* The folder has two links of its own, and one for each thread. */
static bool has_threads(void)
{
    struct stat threads;

    return stat("/proc/self/task", &threads) == 0 && threads.st_nlink > 3;
}

static const char *way_to_allow(int error)
{
    if (error == ENOSPC)
        return "raise the limits with `sudo sysctl user.max_user_namespaces=15000 user.max_net_namespaces=15000`";
    if (setting_is("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", '1'))
        return "AppArmor denies them to ordinary users, as on Ubuntu 24.04; allow them with `sudo sysctl "
               "kernel.apparmor_restrict_unprivileged_userns=0`";
    if (setting_is("/proc/sys/kernel/unprivileged_userns_clone", '0'))
        return "allow them with `sudo sysctl kernel.unprivileged_userns_clone=1`";
    return "run as root, or in a container that allows user namespaces (Docker: --security-opt seccomp=unconfined)";
}

bool namespaces_enter(int kinds, struct failure *failure)
{
    uid_t user = geteuid();
    gid_t group = getegid();

    if (unshare(kinds) == 0 ||
        (errno == EPERM && unshare(CLONE_NEWUSER) == 0 && write_setting("/proc/self/setgroups", "deny") &&
         map_to_itself("/proc/self/uid_map", user) && map_to_itself("/proc/self/gid_map", group) &&
         unshare(kinds) == 0))
        return true;

    int error = errno;

    if (error == EINVAL && has_threads())
        return FAIL(failure, "a library has started a thread, and a process with threads cannot enter a user "
                             "namespace; do without that library, or use --net udp");
    return FAIL(failure, "this system denies namespaces (%s): %s",
                error == ENOSPC ? "a limit is reached" : strerror(error), way_to_allow(error));
}

int namespaces_add_network(struct failure *failure)
{
    if (!namespaces_enter(CLONE_NEWNET, failure))
        return -1;

    int namespace = open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC);

    if (namespace < 0)
        failure_set(failure, STATUS_FAILED, "cannot hold a namespace: %s", strerror(errno));
    return namespace;
}

void namespaces_pass_on_rights(void)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct rights[_LINUX_CAPABILITY_U32S_3] = {0};

    if (geteuid() == 0)
        return;
    syscall(SYS_capget, &header, rights);
    for (size_t i = 0; i < COUNT_OF(rights); i++)
        rights[i].inheritable = rights[i].permitted;
    syscall(SYS_capset, &header, rights);
    for (unsigned long right = 0; right < 32 * COUNT_OF(rights); right++)
        prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, right, 0, 0);
}
