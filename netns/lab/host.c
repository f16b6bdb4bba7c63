#include "netns/lab/host.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_empty_folder(const char *path)
{
    DIR *folder = opendir(path);
    int entries = 0;

    if (!folder)
        return false;
    while (entries <= 2 && readdir(folder))
        entries++;
    closedir(folder);
    return entries <= 2;
}

/* A folder that was made to mount on would be left after a SIGKILL. So this takes one that hides nothing.
 * Those come last where a user may have put an empty volume, to take a command's results. */
static const char *find_mount_point(void)
{
    static const char *const places[] = {"/var/local", "/var/opt",  "/usr/local/src",
                                         "/usr/games", "/var/mail", "/var/empty",
                                         "/media",     "/srv",      "/mnt"};

    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (is_empty_folder(places[i]))
            return places[i];
    return "/dev/shm";
}

bool host_make_folders(struct lab *lab, struct failure *failure)
{
    const char *place = find_mount_point();
    bool made = mount("folders", place, "tmpfs", MS_NOSUID | MS_NODEV, NULL) == 0;

    for (int32_t node = 0; made && node < lab->topology.node_count; node++) {
        char path[128];

        snprintf(path, sizeof path, "%s/%s", place, lab->board->nodes[node].host);
        made = mkdir(path, 0700) == 0;
    }
    snprintf(lab->board->folders, sizeof lab->board->folders, "%s", place);
    return made || FAIL(failure, "cannot make the nodes' folders in %s: %s", place, strerror(errno));
}

/* sysfs shows the devices of the namespace that mounted it. Where a container forbids a new one, the host's
 * stays. Programs look for their limits in the cgroups, so those are carried over. */
static void show_own_devices(void)
{
    enum { FLAGS = MS_NOSUID | MS_NODEV | MS_NOEXEC };

    if (unshare(CLONE_NEWNS) < 0 || mount(NULL, "/sys", NULL, MS_REC | MS_SLAVE, NULL) < 0)
        return;

    int cgroups = open("/sys/fs/cgroup", O_PATH | O_CLOEXEC);
    char *path = format_text("/proc/self/fd/%d", cgroups);

    if (mount("sysfs", "/sys", "sysfs", FLAGS, NULL) == 0 ||
        mount("sysfs", "/sys", "sysfs", FLAGS | MS_RDONLY, NULL) == 0)
        mount(path, "/sys/fs/cgroup", NULL, MS_BIND | MS_REC, NULL);
    if (cgroups >= 0)
        close(cgroups);
    free(path);
}

static void list_hosts(const char *variable, const struct lab *lab, int32_t node, bool only_neighbours)
{
    char *list;
    size_t size;
    FILE *file = open_memstream(&list, &size);

    for (int32_t other = 0; other < lab->topology.node_count; other++)
        if (other != node && (!only_neighbours || topology_find_arc(&lab->topology, node, other) >= 0))
            fprintf(file, "%s%s", ftell(file) ? " " : "", lab->board->nodes[other].host);
    fclose(file);
    setenv(variable, list, true);
    free(list);
}

static void set_variables(const struct lab *lab, int32_t node)
{
    const struct lab_board *board = lab->board;
    struct arena arena = {0};

    setenv("ASYNET_NODE", board->nodes[node].name, true);
    setenv("ASYNET_NUMBER", arena_format(&arena, "%d", node), true);
    setenv("ASYNET_HOST", board->nodes[node].host, true);
    setenv("ASYNET_ADDRESS", inet_ntoa((struct in_addr){htonl(fabric_address(node))}), true);
    list_hosts("ASYNET_PEERS", lab, node, false);
    list_hosts("ASYNET_NEIGHBOURS", lab, node, true);
    if (*board->folders)
        setenv("ASYNET_FOLDER", arena_format(&arena, "%s/%s", board->folders, board->nodes[node].host), true);
    else
        unsetenv("ASYNET_FOLDER");
    arena_free(&arena);
}

bool host_enter(const struct lab *lab, int32_t node, int uts, struct failure *failure)
{
    const char *host = lab->board->nodes[node].host;

    if (!fabric_enter(&lab->fabric, node, failure))
        return false;
    if ((uts < 0 ? unshare(CLONE_NEWUTS) : setns(uts, CLONE_NEWUTS)) == 0 &&
        sethostname(host, strlen(host)) < 0)
        fprintf(stderr, "asynet: cannot name this host %s: %s\n", host, strerror(errno));
    show_own_devices();
    set_variables(lab, node);
    return true;
}
