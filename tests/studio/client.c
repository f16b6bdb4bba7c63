#include "tests/studio/client.h"

#include <arpa/inet.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#include <wordexp.h>

#include "base/os/processes.h"
#include "cli/options/options.h"

enum { PATIENCE_SECONDS = 120 };

struct running_studio studio;
static json_t *kept;

static json_t *keep(json_t *json)
{
    if (!kept)
        kept = json_array();
    json_array_append_new(kept, json);
    return json;
}

void studio_start_with(const char *command)
{
    const char *script = shell_script(text("exec 2>studio.err\n%s", command));
    char line[256] = "", end = '\0';
    int ends[2];

    cr_assert(!studio.id && pipe(ends) == 0);
    cr_assert_geq(studio.id = process_fork(&(struct failure){0}), 0);
    if (!studio.id) {
        setpgid(0, 0);
        signal(SIGINT, SIG_DFL);
        dup2(ends[1], STDOUT_FILENO);
        closefrom(STDERR_FILENO + 1);
        execlp("bash", "bash", "-c", script, NULL);
        _exit(127);
    }
    close(ends[1]);

    FILE *output = fdopen(ends[0], "r");
    char port[6] = "";
    bool is_own = fgets(line, sizeof line, output) &&
                  sscanf(line, "http://127.0.0.1:%5[0-9]/%32[0-9a-f]/%c", port, studio.token, &end) == 3 &&
                  end == '\n';

    fclose(output);
    cr_assert(is_own, "the studio printed no address on loopback: %s%s", line, shell("cat studio.err").out);
    studio.port = (int)strtol(port, NULL, 10);
}

void studio_start(const char *words)
{
    studio_start_with(text("exec asynet studio --no-browser %s", words));
}

int studio_signal(int number)
{
    pid_t id = studio.id;

    cr_assert_gt(id, 0);
    studio.id = studio.port = 0;
    kill(-id, number);
    return process_exit_status(process_wait(id));
}

void studio_stop(void)
{
    if (studio.id)
        cr_assert_eq(studio_signal(SIGINT), 0, "%s", shell("cat studio.err").out);
}

void await_processes(int count)
{
    expect(0, "await has_processes asynet %d", count);
}

int http_connect(void)
{
    struct sockaddr_in address = {AF_INET, htons((uint16_t)studio.port), {htonl(INADDR_LOOPBACK)}};
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

    cr_assert(studio.id && studio.port, "this test has no studio");
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){PATIENCE_SECONDS},
               sizeof(struct timeval));
    cr_assert_eq(connect(connection, (struct sockaddr *)&address, sizeof address), 0);
    return connection;
}

/* In HTTP/1.0 a body comes as it is, and ends with the connection. */
int http_send(const char *method, const char *path, const char *headers, const char *body)
{
    int connection = http_connect();
    const char *bytes =
        text("%s %s HTTP/1.0\r\n%sContent-Length: %zu\r\n\r\n%s", method, path,
             headers ? headers : text("Host: 127.0.0.1:%d\r\n", studio.port), strlen(body), body);

    cr_assert_eq(send(connection, bytes, strlen(bytes), MSG_NOSIGNAL), (ssize_t)strlen(bytes));
    return connection;
}

void http_await(int connection, const char *needle)
{
    static char bytes[1 << 16];

    for (int tries = 0; tries < 100 * PATIENCE_SECONDS; tries++, usleep(10000)) {
        ssize_t size = recv(connection, bytes, sizeof bytes - 1, MSG_PEEK);

        bytes[size > 0 ? size : 0] = '\0';
        if (strstr(bytes, needle) || size <= 0 || http_has_ended(connection))
            break;
    }
    assert_contains(bytes, needle);
}

bool http_has_ended(int connection)
{
    return poll(&(struct pollfd){connection, POLLRDHUP}, 1, 0) > 0;
}

struct response http_receive(int connection)
{
    FILE *file = fdopen(connection, "r");
    char *bytes = NULL;
    bool has_come = getdelim(&bytes, &(size_t){0}, '\0', file) > 0 && !ferror(file);
    const char *body = has_come ? strstr(bytes, "\r\n\r\n") : NULL;

    cr_assert(body, "no whole response came: %.300s", has_come ? bytes : "");

    struct response response = {(int)strtol(bytes + strlen("HTTP/1.1"), NULL, 10),
                                text("%.*s", (int)(body + 2 - bytes), bytes), text("%s", body + 4)};

    if (strstr(response.headers, "application/json")) {
        response.lines = keep(json_incref(json_lines(response.body)));
        response.answer = json_array_get(response.lines, json_array_size(response.lines) - 1);
    }
    fclose(file);
    free(bytes);
    return response;
}

json_t *request(const char *words, const char *members)
{
    char *object = (char *)text("{%s}", members);
    struct arguments arguments = {0};
    struct failure failure;
    wordexp_t split;

    for (char *quote = object; (quote = strchr(quote, '\''));)
        *quote = '"';

    json_t *json = keep(json_loads(object, 0, NULL)), *options = json_array();

    cr_assert(json, "no JSON: %s", object);
    cr_assert_eq(wordexp(words, &split, WRDE_NOCMD), 0, "bad quoting: %s", words);
    cr_assert(arguments_parse(&arguments, split.we_wordv, GROUPS_OF_A_RUN | GROUP_EXPLORE, &failure), "%s",
              failure.text);
    for (size_t i = 0; i < arguments.options.count; i++)
        json_array_append_new(options, json_pack("[ss]", option_specs[arguments.options.at[i].option].name,
                                                 arguments.options.at[i].value));

    json_t *typed = json_pack("{ss* so}", "algorithm", arguments.words.count ? arguments.words.at[0] : NULL,
                              "options", options);

    json_object_update_missing_new(json, typed);
    arguments_free(&arguments);
    wordfree(&split);
    return json;
}

static const char *dump(const json_t *json)
{
    char *bytes = json_dumps(json, JSON_ENCODE_ANY | JSON_COMPACT);
    const char *copy = text("%s", bytes ? bytes : "nothing");

    free(bytes);
    return copy;
}

const char *path_of(const char *name)
{
    return text("/%s/%s", studio.token, name);
}

int post(const char *name, const json_t *request)
{
    return http_send("POST", path_of(name), NULL, dump(request));
}

struct response receive(int connection)
{
    struct response response = http_receive(connection);
    size_t statuses = 0, i;
    json_t *line;

    json_array_foreach (response.lines, i, line)
        statuses += at(line, "status") != NULL;
    cr_assert(response.code == 200 && statuses == 1 && at(response.answer, "status") &&
                  at(response.answer, "command") && at(response.answer, "remarks") &&
                  (integer(response.answer, "status") >= 2) == !!*text_at(response.answer, "error"),
              "%s%.2000s", response.headers, response.body);
    json_object_set(response.answer, "repeat", at(response.answer, "command"));
    return response;
}

json_t *ask(int status, const char *name, const json_t *request)
{
    json_t *answer = receive(post(name, request)).answer;

    cr_assert_eq(integer(answer, "status"), status, "%s %.500s\n%.1500s", name, dump(request), dump(answer));
    return answer;
}

void assert_same(const json_t *ours, const json_t *theirs, const char *what)
{
    if (!json_equal(ours, theirs))
        cr_assert_fail("%s:\n%.1500s\n%.1500s", what, dump(ours), dump(theirs));
}
