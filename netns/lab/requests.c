#include "netns/lab/requests.h"

#include <errno.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

enum { LONGEST_REQUEST = 65536 };

static const struct sockaddr_un keeper = {AF_UNIX, "\0asynet-keeper"};

static void on_request(uv_poll_t *poll, int status, int events)
{
    const struct requests *requests = poll->data;
    char text[LONGEST_REQUEST + 1];
    struct sockaddr_un asker;
    socklen_t asker_size = sizeof asker;
    ssize_t size =
        recvfrom(requests->socket, text, LONGEST_REQUEST, 0, (struct sockaddr *)&asker, &asker_size);
    struct failure answer = {0};

    if (size < 0)
        return;
    text[size] = '\0';
    if (requests->serve(requests->context, text, &answer))
        answer.status = STATUS_OK;
    sendto(requests->socket, &answer, sizeof answer, 0, (struct sockaddr *)&asker, asker_size);
}

bool requests_listen(struct requests *requests, uv_loop_t *loop, const struct lab *lab,
                     struct failure *failure)
{
    if (!fabric_enter(&lab->fabric, 0, failure))
        return false;
    requests->socket = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    requests->poll.data = requests;
    return (requests->socket >= 0 &&
            bind(requests->socket, (const struct sockaddr *)&keeper, sizeof keeper) == 0 &&
            uv_poll_init(loop, &requests->poll, requests->socket) == 0 &&
            uv_poll_start(&requests->poll, UV_READABLE, on_request) == 0) ||
           FAIL(failure, "cannot listen for faults: %s", strerror(errno));
}

bool requests_ask(const struct lab *lab, const char *text, struct failure *failure)
{
    const struct sockaddr any_name = {AF_UNIX};
    struct failure answer;

    if (strlen(text) > LONGEST_REQUEST)
        return REFUSE(failure, "a fault takes at most 64 KiB to write");
    if (!fabric_enter(&lab->fabric, 0, failure))
        return false;

    int line = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    bool answered =
        (line >= 0 && bind(line, &any_name, sizeof any_name.sa_family) == 0 &&
         connect(line, (const struct sockaddr *)&keeper, sizeof keeper) == 0 &&
         send(line, text, strlen(text), 0) >= 0 && recv(line, &answer, sizeof answer, 0) == sizeof answer) ||
        FAIL(failure, "cannot reach the lab's first process: %s", strerror(errno));

    if (line >= 0)
        close(line);
    if (answered && answer.status)
        *failure = answer;
    return answered && !answer.status;
}
