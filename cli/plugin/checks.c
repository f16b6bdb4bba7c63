#include "cli/plugin/checks.h"

#include "drivers/guard.h"
#include "engine/run/run.h"
#include "engine/supervisor.h"

/* Above its flags, the copy of a property holds its place in the original table. */
enum { INDEX_SHIFT = 16 };

typedef void check_function(struct asynet_run *run);

struct call {
    struct asynet_run *run;
    const char *name;
    check_function *check;
    bool is_settled;
};

struct stand_ins {
    check_function *observe, *invariant, *at_end, *measure, *report;
};

static const struct guarded_algorithm *guarded_of(const struct asynet_run *run)
{
    return (const struct guarded_algorithm *)run->world.setup->algorithm;
}

static const struct asynet_algorithm *original_of(const struct asynet_run *run)
{
    return guarded_of(run)->original;
}

bool guarded_check_globals(const struct guarded_algorithm *guarded, struct failure *failure)
{
    return !object_changed_globals(guarded->object) ||
           FAIL(failure,
                "%s wrote to a global or static variable; use no global, since a node must keep all that it "
                "remembers in its declared state, and a check in asynet_memory",
                guarded->algorithm.name);
}

static void perform(void (*code)(void *call), struct call *call)
{
    struct asynet_run *run = call->run;

    if (!run->failed && !(guard_call(world_lend_stepper(&run->world), code, call, run->failure) &&
                          guarded_check_globals(guarded_of(run), run->failure)))
        run_blame_check(run, call->name);
}

static void run_check(void *context)
{
    const struct call *call = context;

    call->check(call->run);
}

/* A run that is concluded once may use a static buffer at its end. A search concludes run after run. */
static void check(struct asynet_run *run, const char *name, check_function *function)
{
    struct call call = {run, name, function};

    if (run->is_stepping || (run->world.setup->explored && run->skips_report))
        perform(run_check, &call);
    else if (!run->failed && !guard_call(world_lend_stepper(&run->world), run_check, &call, run->failure))
        run_blame_check(run, name);
}

/* A report judges nothing, so a static buffer does no harm there. */
static void report_with(struct asynet_run *run, const struct asynet_checks *checks)
{
    check(run, "report", checks->report);
    object_accept_globals(guarded_of(run)->object);
}

static const struct asynet_property *current_property(const struct asynet_run *run,
                                                      const struct asynet_checks *originals)
{
    return &originals->properties[run->verdicts.at[run->current].property.flags >> INDEX_SHIFT];
}

static void invariant(struct asynet_run *run)
{
    const struct asynet_property *property = current_property(run, &original_of(run)->checks);

    check(run, property->name, property->invariant);
}

static void at_end(struct asynet_run *run)
{
    const struct asynet_property *property = current_property(run, &original_of(run)->checks);

    check(run, property->name, property->at_end);
}

static void invariant_of_problem(struct asynet_run *run)
{
    const struct asynet_property *property = current_property(run, original_of(run)->problem);

    check(run, property->name, property->invariant);
}

static void at_end_of_problem(struct asynet_run *run)
{
    const struct asynet_property *property = current_property(run, original_of(run)->problem);

    check(run, property->name, property->at_end);
}

static void observe(struct asynet_run *run)
{
    check(run, "observe", original_of(run)->checks.observe);
}

static void measure(struct asynet_run *run)
{
    check(run, "measure", original_of(run)->checks.measure);
}

static void report(struct asynet_run *run)
{
    report_with(run, &original_of(run)->checks);
}

static void observe_problem(struct asynet_run *run)
{
    check(run, "observe", original_of(run)->problem->observe);
}

static void measure_problem(struct asynet_run *run)
{
    check(run, "measure", original_of(run)->problem->measure);
}

static void report_problem(struct asynet_run *run)
{
    report_with(run, original_of(run)->problem);
}

static void run_configure(void *context)
{
    struct asynet_run *run = ((struct call *)context)->run;

    original_of(run)->configure(run, run->world.setup->settings);
    guard_accept_settings(run->world.setup);
}

static void configure(struct asynet_run *run, void *settings)
{
    perform(run_configure, &(struct call){run, "configure"});
}

static void run_settled(void *context)
{
    struct call *call = context;

    call->is_settled = original_of(call->run)->settled(call->run);
}

static bool settled(struct asynet_run *run)
{
    struct call call = {run, "settled"};

    perform(run_settled, &call);
    return call.is_settled || run->failed;
}

static check_function *replace(check_function *original, check_function *stand_in)
{
    return !original || is_built_in(original) ? original : stand_in;
}

static struct asynet_checks copy_checks(const struct asynet_checks *original, struct stand_ins stand_ins,
                                        struct arena *arena)
{
    unsigned count = 0;

    while (original->properties && original->properties[count].name)
        count++;

    struct asynet_property *copies = arena_allocate(arena, count + 1, sizeof *copies);

    for (unsigned i = 0; i < count; i++) {
        copies[i] = original->properties[i];
        copies[i].flags = copies[i].flags % (1U << INDEX_SHIFT) | i << INDEX_SHIFT;
        copies[i].invariant = replace(copies[i].invariant, stand_ins.invariant);
        copies[i].at_end = replace(copies[i].at_end, stand_ins.at_end);
    }
    return (struct asynet_checks){replace(original->observe, stand_ins.observe), count ? copies : NULL,
                                  replace(original->measure, stand_ins.measure),
                                  replace(original->report, stand_ins.report)};
}

void guard_checks(struct guarded_algorithm *guarded, const struct asynet_algorithm *original,
                  struct object *object, struct arena *arena)
{
    *guarded = (struct guarded_algorithm){*original, .original = original, .object = object};
    guarded->algorithm.configure = original->configure ? configure : NULL;
    guarded->algorithm.settled = original->settled ? settled : NULL;
    guarded->algorithm.checks = copy_checks(
        &original->checks, (struct stand_ins){observe, invariant, at_end, measure, report}, arena);
    if (!original->problem || is_built_in(original->problem))
        return;
    guarded->problem = copy_checks(original->problem,
                                   (struct stand_ins){observe_problem, invariant_of_problem,
                                                      at_end_of_problem, measure_problem, report_problem},
                                   arena);
    guarded->algorithm.problem = &guarded->problem;
}
