#include "drivers/guard.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/os/interrupt.h"
#include "base/os/processes.h"
#include "engine/node/effects.h"
#include "engine/supervisor.h"
#include "engine/values/gaps.h"

enum {
    TICK_US = 10000, /* of processor time, so a debugger or a busy machine is no cause */
    LOOP_TICKS = 200,
    FLOOD_EFFECTS = 1000, /* a slow machine meets the limit on time before that on effects */
    /* Code that is asked to stop, and stays in one call to a library for so many ticks or rings, is forced.
     */
    HEEDLESS_TICKS = 20,
    HEEDLESS_RINGS = 8,
    RING_US = 20000,
    CLEARED_STACK_BYTES = 2048,
};

struct pages {
    char *start;
    size_t size;
};

static struct {
    bool (*audit)(const struct asynet_algorithm *algorithm, struct failure *failure);
    struct stepper *volatile stepper; /* whose code is running, or NULL */
    const char *subject;
    volatile uint64_t calls;
    const char *volatile complaint; /* while it wants to stop */
    volatile int rings;             /* of the alarm, in this call */
    VECTOR(struct pages) code;
    volatile bool is_code_barred;
    uint64_t settings_hash; /* as the call began */
    uintptr_t stack_top, stack_reach;
    int64_t deadline_us;
    volatile bool is_late;
    bool is_loading;
    int output; /* a copy of standard output, or 0 if that is not diverted */
} guard = {.deadline_us = NEVER};

static void set_alarm(int64_t after_us)
{
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {after_us / SECOND, after_us % SECOND}}, NULL);
}

static void set_deadline(int64_t deadline_us)
{
    guard.deadline_us = deadline_us;
    guard.is_late = false;
    set_alarm(deadline_us == NEVER ? 0 : most(0, deadline_us - monotonic_us()) + GUARD_GRACE_US);
}

static void point_output_at(int descriptor)
{
    fflush(stdout);
    dup2(descriptor, STDOUT_FILENO);
}

/* A search counts the padding of a user's structs as state, since a member may hide there. What earlier steps
 * left on the stack would get into it, and make equal states look different. */
static __attribute__((noinline)) void clear_stack(void)
{
    char below[CLEARED_STACK_BYTES];

    explicit_bzero(below, sizeof below);
}

static void protect_code(int protection)
{
    guard.is_code_barred = !(protection & PROT_EXEC);
    for (size_t i = 0; i < guard.code.count; i++)
        mprotect(guard.code.at[i].start, guard.code.at[i].size, protection);
}

void guard_watch_code(char *start, size_t size)
{
    size_t into_page = (uintptr_t)start % (uintptr_t)getpagesize();

    PUSH(guard.code, (struct pages){start - into_page, size + into_page});
}

static uint64_t hash_settings(const struct setup *setup)
{
    const struct asynet_record *record = setup->algorithm->settings;
    struct extent extent = setup_extent(setup);

    return record ? gaps_hash(record, setup->settings, extent, value_hash(record, setup->settings, extent, 0))
                  : 0;
}

void guard_accept_settings(const struct setup *setup)
{
    guard.settings_hash = hash_settings(setup);
}

static bool check_settings(const struct setup *setup, struct failure *failure)
{
    return hash_settings(setup) == guard.settings_hash ||
           FAIL(failure, "%s wrote to its settings, which all nodes share; only `configure` may",
                setup->algorithm->name);
}

static void enter(struct stepper *stepper)
{
    if (guard.output)
        point_output_at(STDERR_FILENO);
    if (guard.is_late)
        set_alarm(GUARD_GRACE_US);
    guard_accept_settings(stepper->setup);
    guard.calls++;
    guard.rings = 0;
    supervisor.wants_to_stop = false;
    guard.subject = "its handler";
    guard.stepper = stepper;
    if (stepper->setup->explored)
        clear_stack();
}

static void leave(void)
{
    guard.stepper = NULL;
    supervisor.wants_to_stop = false;
    if (guard.is_code_barred)
        protect_code(PROT_READ | PROT_EXEC);
    if (guard.output)
        point_output_at(guard.output);
}

static bool leave_step(struct stepper *stepper, bool returned)
{
    /* A call that the alarm cut short may have been the handler's last act. */
    if (returned)
        supervisor_heed();
    leave();
    return returned && guard.audit(stepper->setup->algorithm, stepper->in_step.failure) &&
           check_settings(stepper->setup, stepper->in_step.failure);
}

bool guard_call(struct stepper *stepper, void (*code)(void *context), void *context, struct failure *failure)
{
    stepper->in_step.failure = failure;
    if (_setjmp(stepper->in_step.escape)) {
        leave();
        return false;
    }
    enter(stepper);
    guard.subject = "it";
    code(context);
    supervisor_heed();
    leave();
    return check_settings(stepper->setup, failure);
}

/* NOLINTBEGIN(bugprone-signal-handler): the code that was interrupted is abandoned, and the run ends. */
void guard_stop(const char *format, ...)
{
    struct stepper *stepper = guard.stepper;
    char words[256];
    va_list arguments;

    guard.stepper = NULL;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    if (stepper)
        node_abort(stepper->nodes, "%s %s", guard.subject, words);
    fprintf(stderr, "asynet: outside its handlers and checks, the algorithm %s\n", words);
    _exit(STATUS_FAILED);
}

static void stop_at_limit(void)
{
    if (!guard.stepper)
        return;
    supervisor.met_limit = true;
    guard_stop("%s", guard.complaint);
}

/* A signal may come in the middle of malloc(), and to jump out of that would wreck the heap. So the code goes
 * on until it calls the runtime, or faults on the next instruction of its own. */
static void ask_to_stop(const char *complaint)
{
    guard.complaint = complaint;
    supervisor.wants_to_stop = true;
    protect_code(PROT_READ);
}

static const char *explain_crash(int number, const siginfo_t *details)
{
    enum { NULL_PAGE_BYTES = 4096 };
    uintptr_t address = (uintptr_t)details->si_addr;
    bool is_unmapped = number == SIGSEGV && details->si_code == SEGV_MAPERR;

    if (is_unmapped && address < NULL_PAGE_BYTES)
        return "it followed a null pointer";
    if (is_unmapped && guard.stack_top - address < guard.stack_reach)
        return "it ran out of stack, by endless recursion or a huge local variable";
    return number == SIGABRT ? "it called abort, or an assertion failed" : sigdescr_np(number);
}

static void on_crash(int number, siginfo_t *details, void *unused)
{
    if (guard.is_code_barred)
        stop_at_limit();
    if (guard.stepper)
        guard_stop("crashed: %s", explain_crash(number, details));
    signal(number, SIG_DFL);
    raise(number);
}

static void on_tick(int number, siginfo_t *details, void *unused)
{
    static uint64_t last_call;
    static int ticks, heedless_ticks;
    static double first_bytes;

    ticks = guard.stepper && guard.calls == last_call ? ticks + 1 : 0;
    heedless_ticks = supervisor.wants_to_stop ? heedless_ticks + 1 : 0;
    last_call = guard.calls;

    double bytes = guard.stepper && supervisor.most_bytes > 0 ? peak_memory() : 0;

    if (heedless_ticks > HEEDLESS_TICKS)
        stop_at_limit();
    if (!ticks)
        first_bytes = bytes;
    if (ticks >= LOOP_TICKS && guard.stepper->in_step.effects > FLOOD_EFFECTS)
        ask_to_stop("floods: it sent, noted or drew for 2 seconds of processor time");
    else if (ticks >= LOOP_TICKS)
        ask_to_stop("loops for ever: it has not returned after 2 seconds of processor time");
    else if (bytes > supervisor.most_bytes && bytes > first_bytes)
        ask_to_stop("floods: it outgrew --memory");
}

/* It rings again only while users' code runs, so that no wait of asynet's own is disturbed. Each later call
 * gets an alarm to itself. */
static void on_alarm(int number, siginfo_t *details, void *unused)
{
    guard.is_late = true;
    if (!guard.stepper)
        return;
    ask_to_stop(GUARD_OVERDUE);
    if (++guard.rings > HEEDLESS_RINGS)
        stop_at_limit();
    set_alarm(RING_US);
}
/* NOLINTEND(bugprone-signal-handler) */

static void on_program_exit(int status, void *unused)
{
    if (guard.stepper || guard.is_loading) {
        on_exit(on_program_exit, NULL);
        guard_stop("called exit(%d)", status);
    }
    /* Its destructors are still to run. */
    if (guard.output)
        point_output_at(STDERR_FILENO);
}

static void start_ticking(void)
{
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, TICK_US}, {0, TICK_US}}, NULL);
}

static void handle(int number, void (*handler)(int number, siginfo_t *details, void *unused))
{
    sigaction(number,
              &(struct sigaction){.sa_sigaction = handler,
                                  .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART},
              NULL);
}

/* The kernel leaves addresses unused below the stack's limit, where a large frame may land. */
static void measure_stack(void)
{
    enum { LARGE_FRAME_BYTES = 64 << 20 };
    struct rlimit limit;

    guard.stack_top = (uintptr_t)__builtin_frame_address(0);
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        guard.stack_reach = limit.rlim_cur + LARGE_FRAME_BYTES;
}

/* With room to spare, so that a run that keeps growing ends with a message, and is not killed. */
static bool can_grow(struct failure *failure)
{
    return check_memory(peak_memory() * 1.25, failure);
}

void guard_watch_process(void)
{
    interrupt_catch();
    supervisor.may_go_on = interrupt_check;
    supervisor.can_grow = can_grow;
}

void guard_install(bool (*audit)(const struct asynet_algorithm *algorithm, struct failure *failure))
{
    static char stack[1 << 17]; /* as the handler may have used up its own */
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    stack_t present;

    if (guard.audit)
        return;
    guard.audit = audit;
    supervisor.enter = enter;
    supervisor.leave = leave_step;
    supervisor.set_deadline = set_deadline;
    supervisor.resume = guard_resume;
    supervisor.stop = stop_at_limit;
    if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    measure_stack();
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        handle(crashes[i], on_crash);
    handle(SIGVTALRM, on_tick);
    handle(SIGALRM, on_alarm);
    on_exit(on_program_exit, NULL);
    start_ticking();
}

void guard_resume(void)
{
    if (!guard.audit)
        return;
    start_ticking();
    set_deadline(guard.deadline_us);
    if (guard.output) {
        point_output_at(STDERR_FILENO);
        setvbuf(stdout, NULL, _IONBF, 0);
    }
    guard.output = 0;
}

static int copy_output(void)
{
    return (int)most(0, fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

void guard_divert_output(void)
{
    if (!guard.output)
        guard.output = copy_output();
}

void *guard_load(const char *object)
{
    int output = copy_output();

    if (output)
        point_output_at(STDERR_FILENO);
    guard.is_loading = true;

    void *handle = dlopen(object, RTLD_NOW);

    guard.is_loading = false;
    if (output) {
        point_output_at(output);
        close(output);
    }
    return handle;
}
