#include "netns/lab/gate.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "netns/lab/lab.h"
#include "netns/namespaces.h"

enum { LONGEST_NAME = 64 };

/* Returns the size of the address, or 0. Each user has names of their own. */
static socklen_t address_of(const char *name, struct sockaddr_un *address, struct failure *failure)
{
    if (!*name || strlen(name) > LONGEST_NAME)
        return REFUSE(failure, "a lab's name has 1 to %d bytes", LONGEST_NAME);
    *address = (struct sockaddr_un){AF_UNIX};

    int length =
        snprintf(address->sun_path + 1, sizeof address->sun_path - 1, "asynet-lab/%u/%s", geteuid(), name);

    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
}

/* The process at the other end, if it is this user's; else 0. */
static pid_t own_peer(int connection)
{
    struct ucred peer;

    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
                   peer.uid == geteuid()
               ? peer.pid
               : 0;
}

bool gate_claim(struct gate *gate, const char *name, struct failure *failure)
{
    struct sockaddr_un address;
    socklen_t size = address_of(name, &address, failure);

    if (!size)
        return false;
    gate->socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (gate->socket >= 0 && bind(gate->socket, (struct sockaddr *)&address, size) == 0)
        return true;
    if (errno == EADDRINUSE)
        return REFUSE(failure, "a lab named \"%s\" is open already; choose another name", name);
    return FAIL(failure, "cannot name the lab: %s", strerror(errno));
}

static void on_knock(uv_poll_t *poll, int status, int events)
{
    const struct gate *gate = poll->data;
    const char *board = getenv(LAB_VARIABLE);
    int visitor = accept4(gate->socket, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);

    if (visitor < 0)
        return;
    if (board)
        send(visitor, board, strlen(board), MSG_NOSIGNAL);
    close(visitor);
}

/* A visitor learns the id of the process that calls listen(). */
bool gate_open(struct gate *gate, uv_loop_t *loop, struct failure *failure)
{
    gate->poll.data = gate;
    return (listen(gate->socket, SOMAXCONN) == 0 && uv_poll_init(loop, &gate->poll, gate->socket) == 0 &&
            uv_poll_start(&gate->poll, UV_READABLE, on_knock) == 0) ||
           FAIL(failure, "cannot name the lab: %s", strerror(errno));
}

/* Returns the keeper, or 0, and sets the lab's variable. */
static pid_t knock(const char *name, struct failure *failure)
{
    struct sockaddr_un address;
    socklen_t size = address_of(name, &address, failure);
    char board[64] = "";

    if (!size)
        return 0;

    int gate = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    pid_t keeper = gate >= 0 && connect(gate, (struct sockaddr *)&address, size) == 0 ? own_peer(gate) : 0;
    bool answered = keeper && recv(gate, board, sizeof board - 1, 0) > 0;

    if (gate >= 0)
        close(gate);
    if (!answered)
        return REFUSE(failure, "you have no open lab named \"%s\"; `asynet lab --name NAME` opens one", name);
    setenv(LAB_VARIABLE, board, true);
    return keeper;
}

/* Root's lab has no user namespace of its own. */
static bool enter_namespace(int keeper, const char *entry)
{
    char own_path[32];
    struct stat own, wanted;
    int namespace = openat(keeper, entry, O_RDONLY | O_CLOEXEC);

    if (namespace < 0)
        return false;
    snprintf(own_path, sizeof own_path, "/proc/self/%s", entry);

    bool entered =
        (stat(own_path, &own) == 0 && fstat(namespace, &wanted) == 0 && own.st_ino == wanted.st_ino) ||
        setns(namespace, 0) == 0;

    close(namespace);
    return entered;
}

bool gate_enter(const char *name, struct failure *failure)
{
    pid_t process = knock(name, failure);

    if (!process)
        return false;

    char *path = format_text("/proc/%d", process), *here = getcwd(NULL, 0);
    int keeper = open(path, O_PATH | O_CLOEXEC);
    bool entered = (keeper >= 0 && enter_namespace(keeper, "ns/user") && enter_namespace(keeper, "ns/pid") &&
                    enter_namespace(keeper, "ns/mnt") && (!here || chdir(here) == 0)) ||
                   FAIL(failure, "cannot enter the lab \"%s\": %s", name, strerror(errno));

    if (keeper >= 0)
        close(keeper);
    free(path);
    free(here);
    namespaces_pass_on_rights();
    return entered;
}
