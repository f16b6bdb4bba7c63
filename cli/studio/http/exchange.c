#include "cli/studio/http/exchange.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "engine/values/value_json.h"
#include "views/page/page.h"

/* A refused body is read to its end, up to this size, as a client that is still sending would miss the
 * answer. */
enum { DRAINED_BYTES = 32 * STUDIO_REQUEST_BYTES, BLOCK_BYTES = 65536 };

#define LINES_TYPE "application/jsonl; charset=utf-8"

struct exchange {
    struct site *site;
    struct MHD_Connection *connection;
    enum { WANTS_JOB, WANTS_PAGE, LACKS_SLASH } wish;
    enum request_kind kind;
    unsigned refusal; /* an HTTP status, or 0 */
    struct failure failure;
    char *body;
    size_t size;
    struct job *job; /* NULL again once the client has left */
};

static const char *header(const struct exchange *exchange, const char *name)
{
    return mhd.lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

static enum MHD_Result respond(struct exchange *exchange, unsigned status, const char *type,
                               struct MHD_Response *response)
{
    const char *const headers[][2] = {
        {"Content-Type", type},
        {"Cache-Control", "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "same-origin"},
        {"Content-Security-Policy", "default-src 'self' 'unsafe-inline' data: blob:; frame-ancestors 'none'"},
    };

    if (!response)
        return MHD_NO;
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        mhd.add_response_header(response, headers[i][0], headers[i][1]);
    if (exchange->refusal)
        mhd.add_response_header(response, "Connection", "close");

    enum MHD_Result queued = mhd.queue_response(exchange->connection, status, response);

    mhd.destroy_response(response);
    return queued;
}

/* It takes the text. */
static struct MHD_Response *response_of(char *text)
{
    return mhd.create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_FREE);
}

static void refuse(struct exchange *exchange, unsigned status, const char *reason)
{
    exchange->refusal = status;
    failure_set(&exchange->failure, status == MHD_HTTP_SERVICE_UNAVAILABLE ? STATUS_FAILED : STATUS_BAD_INPUT,
                "%s", reason);
}

static enum MHD_Result send_refusal(struct exchange *exchange)
{
    json_t *json = json_pack("{si ss ss}", "status", exchange->failure.status, "error",
                             exchange->failure.text, "remarks", "");
    char *text = json_dumps(json, JSON_STYLE), *line = format_text("%s\n", text);

    json_decref(json);
    free(text);
    return respond(exchange, exchange->refusal, "application/json", response_of(line));
}

static enum MHD_Result send_page(struct exchange *exchange)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);

    page_write_studio(file);
    fclose(file);
    return respond(exchange, MHD_HTTP_OK, "text/html; charset=utf-8", response_of(text));
}

/* The page names its requests relative to its own address. */
static enum MHD_Result send_to_page(struct exchange *exchange)
{
    char *path = format_text("/%s/", exchange->site->door.token);
    struct MHD_Response *response = response_of(allocate(1, 1));

    mhd.add_response_header(response, "Location", path);
    free(path);
    return respond(exchange, MHD_HTTP_FOUND, "text/plain", response);
}

static ssize_t give_lines(void *context, uint64_t position, char *bytes, size_t room)
{
    struct exchange *exchange = context;

    if (!exchange->job)
        return MHD_CONTENT_READER_END_WITH_ERROR;

    size_t size = job_take(exchange->job, bytes, room);

    if (!size && exchange->job->is_done)
        return MHD_CONTENT_READER_END_OF_STREAM;
    if (!size) {
        mhd.suspend_connection(exchange->connection);
        PUSH(exchange->site->sleepers, exchange);
    }
    return (ssize_t)size;
}

static enum MHD_Result send_job(struct exchange *exchange)
{
    json_t *json = json_loadb(exchange->size ? exchange->body : "", exchange->size, 0, NULL);

    free(exchange->body);
    exchange->body = NULL;
    if (!exchange->size && exchange->kind == REQUEST_CATALOGUE)
        json = json_object();
    if (!json_is_object(json)) {
        json_decref(json);
        refuse(exchange, MHD_HTTP_BAD_REQUEST, "a request must be one JSON object");
    } else if (!(exchange->job = jobs_add(&exchange->site->jobs, exchange->kind, json, exchange->size))) {
        refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE,
               "too many requests are waiting; try again in a moment");
    }
    if (exchange->refusal)
        return send_refusal(exchange);
    return respond(
        exchange, MHD_HTTP_OK, LINES_TYPE,
        mhd.create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, give_lines, exchange, NULL));
}

static void route(struct exchange *exchange, const char *path, const char *method)
{
    const struct site *site = exchange->site;
    const char *rest = door_admit(&site->door, path, header(exchange, "Host"), header(exchange, "Origin"),
                                  &exchange->failure);
    int kind = rest && *rest ? text_find(rest + 1, request_names) : -1;

    if (!rest)
        exchange->refusal = MHD_HTTP_FORBIDDEN;
    else if (site->connections > STUDIO_CONNECTIONS)
        refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE,
               "too many connections are open; try again in a moment");
    else if (strlen(rest) <= 1 && (strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0))
        exchange->wish = *rest ? WANTS_PAGE : LACKS_SLASH;
    else if (kind < 0)
        refuse(exchange, MHD_HTTP_NOT_FOUND, "there is no such request");
    else if (strcmp(method, "POST") != 0)
        refuse(exchange, MHD_HTTP_METHOD_NOT_ALLOWED, "a request must be a POST");
    else if (kind == REQUEST_REAL && site->jobs.studio->is_shared)
        refuse(exchange, MHD_HTTP_FORBIDDEN,
               "under --listen, the studio offers only the simulator and the search");
    else
        exchange->kind = (enum request_kind)kind;
}

static void check_size(struct exchange *exchange, size_t size)
{
    if (exchange->refusal || size <= STUDIO_REQUEST_BYTES)
        return;
    exchange->refusal = 413; /* the library's name for it differs between its versions */
    failure_set(
        &exchange->failure, STATUS_BAD_INPUT,
        "the request is larger than the limit of %d MiB; name a large file on the studio's command line",
        STUDIO_REQUEST_BYTES >> 20);
}

static enum MHD_Result begin(struct exchange *exchange, const char *path, const char *method)
{
    const char *length = header(exchange, "Content-Length");
    size_t announced = length ? strtoull(length, NULL, 10) : 0;

    route(exchange, path, method);
    check_size(exchange, announced);
    return exchange->refusal && announced > DRAINED_BYTES ? send_refusal(exchange) : MHD_YES;
}

static enum MHD_Result receive(struct exchange *exchange, const char *bytes, size_t size)
{
    check_size(exchange, exchange->size + size);
    if (!exchange->refusal) {
        exchange->body = reallocate(exchange->body, exchange->size + size, 1);
        memcpy(exchange->body + exchange->size, bytes, size);
    }
    exchange->size += size;
    return exchange->size <= DRAINED_BYTES ? MHD_YES : MHD_NO;
}

/* It is called for the headers, then for each piece of the body, and then once more. */
enum MHD_Result exchange_proceed(void *context, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *bytes, size_t *size,
                                 void **state)
{
    struct exchange *exchange = *state;
    size_t piece = *size;

    *size = 0;
    if (!exchange) {
        *state = exchange = duplicate(&(struct exchange){context, connection}, 1, sizeof *exchange);
        return begin(exchange, path, method);
    }
    if (piece)
        return receive(exchange, bytes, piece);
    return exchange->refusal               ? send_refusal(exchange)
           : exchange->wish == WANTS_PAGE  ? send_page(exchange)
           : exchange->wish == LACKS_SLASH ? send_to_page(exchange)
                                           : send_job(exchange);
}

static void drop_job(struct exchange *exchange)
{
    if (exchange->job)
        jobs_remove(&exchange->site->jobs, exchange->job);
    exchange->job = NULL;
}

void exchange_end(void *context, struct MHD_Connection *connection, void **state,
                  enum MHD_RequestTerminationCode reason)
{
    struct exchange *exchange = *state;

    if (!exchange)
        return;
    drop_job(exchange);
    free(exchange->body);
    free(exchange);
    *state = NULL;
}

void site_count_connection(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_ConnectionNotificationCode change)
{
    struct site *site = context;

    site->connections += change == MHD_CONNECTION_NOTIFY_STARTED ? 1 : -1;
}

void exchanges_watch(const struct site *site, poll_list *list)
{
    for (size_t i = 0; i < site->sleepers.count; i++) {
        const union MHD_ConnectionInfo *info =
            mhd.get_connection_info(site->sleepers.at[i]->connection, MHD_CONNECTION_INFO_CONNECTION_FD);

        PUSH(*list, (struct pollfd){info->connect_fd, POLLRDHUP});
    }
}

void exchanges_drop_closed(struct site *site, const poll_list *list)
{
    for (size_t i = 0; i < site->sleepers.count; i++)
        if (list->at[i].revents)
            drop_job(site->sleepers.at[i]);
}

bool exchanges_wake(struct site *site, bool all)
{
    size_t before = site->sleepers.count;

    site->sleepers.count = 0;
    for (size_t i = 0; i < before; i++) {
        struct exchange *exchange = site->sleepers.at[i];

        if (all)
            drop_job(exchange);
        if (!exchange->job || job_has_news(exchange->job))
            mhd.resume_connection(exchange->connection);
        else
            site->sleepers.at[site->sleepers.count++] = exchange;
    }
    return site->sleepers.count < before;
}
