/* A studio of the test's own, in the test's folder, and a client that can reach nothing else: it connects
 * only to 127.0.0.1, at the port that this studio printed. Whatever these return lasts until the test ends.
 */
#ifndef TESTS_STUDIO_CLIENT_H
#define TESTS_STUDIO_CLIENT_H

#include "tests/support.h"

extern struct running_studio {
    pid_t id;
    int port;
    char token[33];
} studio;

/* Runs `asynet studio --no-browser` with these words, as shell() would. */
void studio_start(const char *words);
/* The same, for a command of bash that ends by `exec` of a studio. */
void studio_start_with(const char *command);
/* Signals its process group, as a terminal does. Returns the exit status, as a shell gives it. */
int studio_signal(int number);
/* By Ctrl-C. The studio must have lived until now, and must end well. */
void studio_stop(void);
/* Until the studio and all that it started are so many processes. */
void await_processes(int count);

/* A test that ends with studio_stop(). In a suite's `fini`, a failed assertion would fail nothing. */
#define StudioTest(suite, name) \
    static void name(void);     \
    Test(suite, name)           \
    {                           \
        name();                 \
        studio_stop();          \
    }                           \
    static void name(void)

struct response {
    int code;
    const char *headers, *body;
    json_t *lines, *answer; /* of a body in JSON Lines: all, and the last */
};

int http_connect(void);
/* Each line of `headers` ends in \r\n; NULL means the studio's own Host. Returns the connection. */
int http_send(const char *method, const char *path, const char *headers, const char *body);
/* Until `needle` has come. It is left for http_receive(). */
void http_await(int connection, const char *needle);
bool http_has_ended(int connection);
/* To its end. It closes the connection. */
struct response http_receive(int connection);

/* A request from the words of a command, as "spanning-tree -t ring:6". `members` are more, in JSON with ' for
 * ". */
json_t *request(const char *words, const char *members);
const char *path_of(const char *name);
int post(const char *name, const json_t *request);
/* The test fails unless the HTTP status is 200, and the last line alone has a `status`. */
struct response receive(int connection);
/* The answer's last line. The test fails unless it has this `status`. */
json_t *ask(int status, const char *name, const json_t *request);

void assert_same(const json_t *ours, const json_t *theirs, const char *what);

#endif
