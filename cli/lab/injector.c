#include "cli/lab/injector.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "views/report.h"
#include "views/terminal.h"

void injector_init(struct injector *injector, struct plan *plan, struct services *services,
                   struct router *router)
{
    const struct setup *setup = &plan->setup;
    struct conditions *conditions = &injector->conditions;

    *injector = (struct injector){plan, services, router, {.setup = setup}, NEVER};
    conditions->down_arcs = allocate((size_t)setup->links.arc_count, sizeof *conditions->down_arcs);
    link_table_init(&conditions->links, &setup->topology);
}

static bool strike_node(struct injector *injector, const struct fault *fault, struct failure *failure)
{
    if (fault->kind->kills)
        services_kill(injector->services, fault->node);
    if (fault->kind->pauses)
        services_pause(injector->services, fault->node);
    if (fault->kind->resumes)
        services_resume(injector->services, fault->node);
    return !fault->kind->revives || services_start(injector->services, fault->node, failure);
}

static bool change_arc(struct lab *lab, int32_t arc, const struct link_patch *patch, struct failure *failure)
{
    struct link_model model = lab->board->models[arc];

    link_patch_apply(patch, &model);
    return lab_shape(lab, arc, &model, failure);
}

static bool change_link(struct lab *lab, const struct link_change *change, struct failure *failure)
{
    return change_arc(lab, change->arc, &change->patch, failure) &&
           (change->oneway || change_arc(lab, lab->topology.reverse[change->arc], &change->patch, failure));
}

static bool change_cuts(struct injector *injector, const struct fault *fault, struct failure *failure)
{
    struct lab *lab = &injector->plan->lab;

    fault->kind->apply(&injector->conditions, fault);
    for (int32_t arc = 0; arc < lab->board->arc_count; arc++)
        if (!lab_cut(lab, arc, conditions_link(&injector->conditions, arc).loss >= 1, failure))
            return false;
    return true;
}

/* The time of day, to compare with the services' logs, and then the fault as --at would plan it. */
static bool record(const struct injector *injector, const struct fault *fault, struct failure *failure)
{
    const struct output_file *log = &injector->plan->fault_log;
    int64_t clock_us = most(0, monotonic_us() - injector->origin_us);
    struct timespec now;
    char day[32];

    if (!log->path)
        return true;
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(day, sizeof day, "%FT%T", gmtime(&now.tv_sec));
    return dprintf(log->file, "%s.%03ldZ\t%lldms %s\n", day, now.tv_nsec / 1000000,
                   (long long)(clock_us / MILLISECOND), strcasestr(fault->text, fault->kind->name)) > 0 ||
           FAIL(failure, "cannot write %s: %s", log->path, strerror(errno));
}

static bool inject(struct injector *injector, const struct fault *fault, struct failure *failure)
{
    if (!record(injector, fault, failure))
        return false;
    if (fault->node != ASYNET_NO_NODE)
        return strike_node(injector, fault, failure);

    bool done = fault->kind->changes_model ? change_link(&injector->plan->lab, &fault->change, failure)
                                           : change_cuts(injector, fault, failure);

    router_update(injector->router);
    return done;
}

bool injector_advance(struct injector *injector, int64_t *next_us, struct failure *failure)
{
    struct conditions *conditions = &injector->conditions;

    injector->origin_us = least(injector->origin_us, monotonic_us());

    int64_t clock_us = monotonic_us() - injector->origin_us;

    while (conditions_next_fault(conditions) <= clock_us)
        if (!inject(injector, &injector->plan->setup.faults.at[conditions->applied++], failure))
            return false;
    if (conditions_next_fault(conditions) != NEVER)
        *next_us = least(*next_us, injector->origin_us + conditions_next_fault(conditions));
    return true;
}

bool injector_serve(void *context, const char *text, struct failure *failure)
{
    struct injector *injector = context;
    struct setup *setup = &injector->plan->setup;
    char *timed = format_text("0ms %s", text);
    bool valid = plan_add_fault(injector->plan, timed, failure);

    free(timed);
    return valid && inject(injector, &setup->faults.at[--setup->faults.count], failure);
}

/* Else a test would seem to have passed a fault that it never met. */
static void report_missed(const struct injector *injector)
{
    const struct setup *setup = &injector->plan->setup;
    const char *first = NULL;
    int64_t missed = 0;

    for (size_t i = injector->conditions.applied; i < setup->faults.count; i++)
        if (!setup->faults.at[i].is_drawn && !missed++)
            first = setup->faults.at[i].text;
    if (missed)
        remark("the lab ended before %s of --at, %s'%s'", show_count(missed, "fault").text,
               missed > 1 ? "beginning with " : "", first);
}

void injector_report(const struct injector *injector)
{
    report_print_nemesis(&injector->plan->setup, injector->conditions.applied, stderr);
    if (injector->origin_us != NEVER)
        report_missed(injector);
}
