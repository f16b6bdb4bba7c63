#include "cli/studio/answers/answers.h"

#include <sodium.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/json.h"
#include "base/os/files.h"
#include "cli/plugin/plugin.h"
#include "cli/run/configure.h"
#include "cli/run/network.h"
#include "cli/studio/answers/kinds.h"

/* The one request of this process. */
static struct reply reply;

static bool is_dropped(const char *path)
{
    return reply.request->dropped && strcmp(path, reply.request->dropped) == 0;
}

static bool has_file(const char *path)
{
    return is_dropped(path) || files_find(&reply.studio->files, path, false);
}

static char *read_dropped(size_t *size, struct failure *failure)
{
    const json_t *file = json_object_get(reply.request->json, "file");
    const char *base64 = json_string_value(json_object_get(file, "base64"));
    char *bytes = format_text("%s", base64 ? base64 : text_at(file, "text"));

    *size = strlen(bytes);
    if (base64 && sodium_base642bin((unsigned char *)bytes, *size, base64, *size, "\r\n", size, NULL,
                                    sodium_base64_VARIANT_ORIGINAL) != 0) {
        failure_set(failure, STATUS_BAD_INPUT, "%s did not come as valid base64", reply.request->dropped);
        free(bytes);
        return NULL;
    }
    bytes[*size] = '\0';
    return bytes;
}

static char *read_file(const char *path, size_t limit, size_t *size, struct failure *failure)
{
    if (is_dropped(path))
        return read_dropped(size, failure);
    if (has_file(path))
        return file_read(path, limit, size, failure);
    failure_set(failure, STATUS_BAD_INPUT,
                "the studio reads only a dropped file and those on its command line, and %s is none of them",
                path);
    return NULL;
}

static bool check_size(int64_t nodes, int64_t links, struct failure *failure)
{
    bool is_real = reply.request->kind == REQUEST_REAL;
    int most_nodes = is_real ? STUDIO_REAL_NODES : STUDIO_NODES;

    return (nodes <= most_nodes && links <= STUDIO_LINKS) ||
           REFUSE(failure, "that is %s, and the studio takes %s%s; the command takes more in a shell",
                  (nodes > most_nodes ? show_count(nodes, "node") : show_count(links, "link")).text,
                  show_number(nodes > most_nodes ? most_nodes : STUDIO_LINKS).text,
                  is_real ? " for a real run" : "");
}

static void confine(void)
{
    confinement = (struct confinement){has_file, read_file, check_size};
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
#ifndef __SANITIZE_ADDRESS__ /* which reserves terabytes */
    setrlimit(RLIMIT_AS, &(struct rlimit){(rlim_t)STUDIO_MEMORY_MIB << 20, (rlim_t)STUDIO_MEMORY_MIB << 20});
#endif
}

static bool load_algorithm(void)
{
    const struct served_file *source = reply.request->source;

    if (source && source->remarks)
        fputs(source->remarks, stderr);
    if (source && source->failure.status) {
        reply.failure = source->failure;
        return false;
    }
    if (source)
        plugin_use_precompiled(CHILD_GIFT);
    return (reply.algorithm = find_algorithm(reply.request->algorithm, &reply.failure));
}

static bool answer(void)
{
    static bool (*const kinds[REQUEST_KINDS])(struct reply * reply) = {
        [REQUEST_EXPLAIN] = answer_explain, [REQUEST_RUN] = answer_run,
        [REQUEST_REAL] = answer_real,       [REQUEST_OUTCOMES] = answer_outcomes,
        [REQUEST_CHOOSE] = answer_choose,   [REQUEST_SEARCH] = answer_search,
        [REQUEST_PAGE] = answer_run,
    };
    const struct request *request = reply.request;

    if (request->kind == REQUEST_CATALOGUE)
        return answer_catalogue(&reply);
    if (request->kind == REQUEST_NETWORK)
        return (!*request->algorithm || option_value(&request->arguments, OPTION_TOPOLOGY) ||
                load_algorithm()) &&
               answer_network(&reply);
    if (load_algorithm() && (request->schedule ? answer_choose : kinds[request->kind])(&reply))
        return true;
    if (!reply.has_shown && request->kind != REQUEST_EXPLAIN)
        add_network_if_any(&reply);
    return false;
}

/* A run that times out advises to raise --timeout, which a request cannot do beyond the studio's own. */
static json_t *describe_failure(void)
{
    int64_t limit_us = reply.studio->time_limit_us[request_pace(reply.request)];
    bool is_overdue = monotonic_us() - reply.began_us >= limit_us && strstr(reply.failure.text, "--timeout");
    char *text = format_text("%s%s", reply.failure.text,
                             is_overdue ? "; this limit is set by `asynet studio --timeout`" : "");
    json_t *json = text_to_json(text);

    free(text);
    return json;
}

void answer_and_exit(struct request *request, const struct studio *studio)
{
    reply_init(&reply, request, studio);
    confine();
    if (!answer()) {
        reply.status = reply.failure.status;
        reply_add(&reply, "error", describe_failure());
    }
    reply_write_last(&reply);
    _exit(STATUS_OK);
}
