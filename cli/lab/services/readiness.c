#include "cli/lab/services/readiness.h"

#include "base/os/files.h"

enum { PAUSE_US = 100 * MILLISECOND };

bool readiness_open(struct readiness *readiness, struct plan *plan, struct failure *failure)
{
    readiness->plan = plan;
    for (int32_t node = 0; plan->ready && node < plan->lab.topology.node_count; node++) {
        if (plan->services.count && !plan->has_service[node])
            continue;
        readiness->probes[node] = (struct probe){.is_waiting = true, .log = file_open_nameless(failure)};
        readiness->waiting++;
        if (readiness->probes[node].log < 0)
            return false;
    }
    return true;
}

bool readiness_try(struct readiness *readiness, int64_t *next_us, struct failure *failure)
{
    const struct plan *plan = readiness->plan;
    int64_t now_us = monotonic_us();

    for (int32_t node = 0; node < plan->lab.topology.node_count; node++) {
        struct probe *probe = &readiness->probes[node];

        if (!probe->is_waiting || probe->process)
            continue;
        if (probe->next_try_us > now_us)
            *next_us = least(*next_us, probe->next_try_us);
        else if ((probe->process = services_spawn(&plan->lab, node, -1, plan->ready, probe->log, failure)) <
                 0)
            return false;
    }
    return true;
}

void readiness_note_end(struct readiness *readiness, pid_t child, int wait_status)
{
    for (int32_t node = 0; readiness->waiting && node < readiness->plan->lab.topology.node_count; node++) {
        struct probe *probe = &readiness->probes[node];

        if (probe->process != child)
            continue;
        probe->process = 0;
        probe->next_try_us = monotonic_us() + PAUSE_US;
        probe->is_waiting = wait_status != 0;
        readiness->waiting -= !probe->is_waiting;
    }
}

bool readiness_give_up(struct readiness *readiness, const struct services *services, int64_t waited_us,
                       struct failure *failure)
{
    struct plan *plan = readiness->plan;
    int32_t node = 0;

    while (!readiness->probes[node].is_waiting)
        node++;
    services_show(services, node);
    return FAIL(failure, "--ready had not succeeded in node %s after %s; --timeout sets how long to wait%s",
                plan->lab.board->nodes[node].name, show_duration(waited_us).text,
                file_log_tail(readiness->probes[node].log, &plan->setup.arena));
}
