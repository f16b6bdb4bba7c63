#include "cli/studio/http/server.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/os/interrupt.h"
#include "base/os/processes.h"

enum { LOOK_MS = 100, IDLE_SECONDS = 60, DESCRIPTORS_OF_A_CHILD = 3 };

/* The library leaves a connection beyond its limit waiting, so it takes some more, to be refused in words. */
enum { ACCEPTED_CONNECTIONS = STUDIO_CONNECTIONS + 128 };

bool server_start(struct server *server, struct failure *failure)
{
    struct site *site = &server->site;
    const struct studio *studio = site->jobs.studio;
    size_t children = (size_t)(studio->runs_at_once[PACE_QUICK] + studio->runs_at_once[PACE_LONG]) +
                      studio->files.list.count;

    if (!reserve_descriptors(ACCEPTED_CONNECTIONS + DESCRIPTORS_OF_A_CHILD * children, failure) ||
        !mhd_load(failure))
        return false;
    /* clang-format off */
    server->daemon = mhd.start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, exchange_proceed, site,
        MHD_OPTION_LISTEN_SOCKET, site->door.socket,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)ACCEPTED_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_NOTIFY_COMPLETED, exchange_end, site,
        MHD_OPTION_NOTIFY_CONNECTION, site_count_connection, site,
        MHD_OPTION_END);
    /* clang-format on */
    return server->daemon || FAIL(failure, "libmicrohttpd cannot start a server");
}

/* Saved files, deadlines and a signal that came just before the wait are noticed within LOOK_MS. */
static void await_news(struct server *server, poll_list *list)
{
    struct site *site = &server->site;
    MHD_UNSIGNED_LONG_LONG due_ms;

    list->count = 0;
    exchanges_watch(site, list);
    jobs_watch(&site->jobs, list);
    files_watch(&site->jobs.studio->files, list);
    PUSH(*list,
         (struct pollfd){mhd.get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN});
    if (mhd.get_timeout(server->daemon, &due_ms) != MHD_YES || due_ms > LOOK_MS)
        due_ms = LOOK_MS;
    poll(list->at, list->count, (int)due_ms);
}

void server_run(struct server *server)
{
    struct site *site = &server->site;
    struct files *files = &site->jobs.studio->files;
    poll_list list = {0};

    for (int64_t look_us = 0; interrupt_check(&(struct failure){0});) {
        if (monotonic_us() >= look_us) {
            files_look(files);
            look_us = monotonic_us() + LOOK_MS * MILLISECOND;
        }
        await_news(server, &list);
        exchanges_drop_closed(site, &list);
        mhd.run(server->daemon);
        files_collect(files);
        jobs_advance(&site->jobs);
        if (exchanges_wake(site, false))
            mhd.run(server->daemon);
        children_reap(false);
    }
    exchanges_wake(site, true);
    mhd.stop_daemon(server->daemon);
    free(site->sleepers.at);
    free(site->jobs.list.at);
    free(list.at);
}
