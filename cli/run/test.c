/* Maelstrom's command line. It becomes the options of `run --exec`, on a raw channel, with a folder for the
 * files. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/run/hosted.h"
#include "cli/run/network.h"
#include "cli/run/outputs.h"
#include "views/terminal.h"

enum { DEFAULT_NODES = 5 };

struct test {
    const struct arguments *given;
    struct arguments run;
    struct hosting_manner manner;
    int64_t nodes;
    struct arena arena;
    struct failure *failure;
};

static void add(struct test *test, enum option option, const char *value)
{
    PUSH(test->run.options, (struct argument){option, value});
}

static const char *given_or(const struct test *test, enum option option, const char *otherwise)
{
    return option_value(test->given, option) ? option_value(test->given, option) : otherwise;
}

/* A bare number has Maelstrom's unit. */
static bool read_time(struct test *test, enum option option, const char *unit, bool may_be_zero,
                      int64_t *time_us)
{
    const char *text = option_value(test->given, option);

    if (!text)
        return true;

    bool is_bare = *text && !text[strspn(text, "0123456789.")];

    return (parse_duration(arena_format(&test->arena, "%s%s", text, is_bare ? unit : ""), time_us,
                           test->failure) &&
            (*time_us || may_be_zero || REFUSE(test->failure, "it must be longer than 0"))) ||
           blame_option(option, text, test->failure);
}

static void add_time(struct test *test, enum option option, int64_t time_us)
{
    add(test, option, arena_format(&test->arena, "%s", spell_duration(time_us).text));
}

/* A name without a slash is a file here if there is one, and else a command on the path. */
static bool add_program(struct test *test)
{
    const char *bin = option_value(test->given, OPTION_BIN);
    struct stat status;

    if (!bin || !*bin)
        return REFUSE(test->failure, "name the node's program, as in `asynet test -w echo --bin ./node.py`");

    bool is_here = stat(bin, &status) == 0 && (strchr(bin, '/') || S_ISREG(status.st_mode));

    if (!is_here && strchr(bin, '/'))
        return REFUSE(test->failure, "--bin %s: %s%s", bin, strerror(errno),
                      strchr(bin, ' ') ? "; give its arguments as words of their own" : "");
    if (is_here && (!S_ISREG(status.st_mode) || access(bin, X_OK) != 0))
        return REFUSE(test->failure,
                      "--bin %s is not an executable file; try chmod +x, or name its interpreter first", bin);

    const char *command = text_shell_quote(
        &test->arena, arena_format(&test->arena, "%s%s", is_here && !strchr(bin, '/') ? "./" : "", bin));

    for (size_t i = 0; i < test->given->words.count; i++)
        command = arena_format(&test->arena, "%s %s", command,
                               text_shell_quote(&test->arena, test->given->words.at[i]));
    for (char **word = test->given->command; word && *word; word++)
        command = arena_format(&test->arena, "%s %s", command, text_shell_quote(&test->arena, *word));
    add(test, OPTION_EXEC, arena_format(&test->arena, "exec %s", command));
    return true;
}

/* As near to a square as it gets, so the last row may be short. */
static const char *spell_grid(struct test *test)
{
    int side = (int)ceil(sqrt((double)test->nodes));
    const char *links = "0-1";

    for (int node = 2; node < test->nodes; node++) {
        if (node % side)
            links = arena_format(&test->arena, "%s,%d-%d", links, node - 1, node);
        if (node >= side)
            links = arena_format(&test->arena, "%s,%d-%d", links, node - side, node);
    }
    return test->nodes > 1 ? links : "line:1";
}

static bool add_nodes(struct test *test)
{
    static const char *const names[] = {"grid", "line", "total", "tree", "tree2", "tree3", "tree4", NULL};
    static const char *const specs[][2] = {
        {0}, {"line", ""}, {"complete", ""}, {"tree", ",2"}, {"tree", ",2"}, {"tree", ",3"}, {"tree", ",4"}};
    int index;

    if (!option_integer(test->given, OPTION_NODE_COUNT, 1, HOSTED_NODE_LIMIT, &test->nodes, test->failure) ||
        !option_choice(test->given, OPTION_TEST_TOPOLOGY, names, &index, test->failure))
        return false;
    add(test, OPTION_TOPOLOGY,
        index ? arena_format(&test->arena, "%s:%d%s", specs[index][0], (int)test->nodes, specs[index][1])
              : spell_grid(test));
    test->manner.network_name = arena_format(&test->arena, "%s:%d", names[index], (int)test->nodes);
    return true;
}

static bool add_latency(struct test *test)
{
    enum { CONSTANT, UNIFORM, EXPONENTIAL };
    int64_t mean_us = 0;
    int kind;

    if (!read_time(test, OPTION_LATENCY, "ms", true, &mean_us) ||
        !option_choice(test->given, OPTION_LATENCY_DIST,
                       (const char *[]){"constant", "uniform", "exponential", NULL}, &kind, test->failure))
        return false;
    if (option_value(test->given, OPTION_LATENCY) && option_value(test->given, OPTION_DELAY))
        return REFUSE(test->failure, "--latency and --delay set the same thing; give one of them");
    add_time(test, OPTION_DELAY, kind == EXPONENTIAL ? 0 : mean_us);
    if (kind == UNIFORM)
        add_time(test, OPTION_JITTER, mean_us);
    test->manner.exponential_us = kind == EXPONENTIAL ? mean_us : 0;
    return true;
}

static bool add_work(struct test *test)
{
    const char *rate = given_or(test, OPTION_TEST_RATE, "5");
    int64_t limit_us = 60 * SECOND, interval_us = 10 * SECOND;
    double per_second;

    if (!parse_ops_per_second(rate, &per_second, test->failure))
        return blame_option(OPTION_TEST_RATE, rate, test->failure);
    if (!read_time(test, OPTION_TIME_LIMIT, "s", false, &limit_us) ||
        !read_time(test, OPTION_TEST_NEMESIS_INTERVAL, "s", false, &interval_us))
        return false;
    add(test, OPTION_WORKLOAD, given_or(test, OPTION_TEST_WORKLOAD, "lin-kv"));
    add(test, OPTION_OPS_PER_SECOND, rate);
    add(test, OPTION_CONCURRENCY, "1n");
    add_time(test, OPTION_DURATION, limit_us);
    if (option_value(test->given, OPTION_NEMESIS))
        add_time(test, OPTION_NEMESIS_INTERVAL, interval_us);
    return true;
}

/* The options that `run` has too come last, and so count. */
static bool translate(struct test *test)
{
    if (!add_program(test) || !add_nodes(test) || !add_latency(test) || !add_work(test))
        return false;
    add(test, OPTION_NET, "udp");
    add(test, OPTION_CHANNEL, "raw");
    for (size_t i = 0; i < test->given->options.count; i++)
        if (option_specs[test->given->options.at[i].option].groups != GROUP_TEST)
            PUSH(test->run.options, test->given->options.at[i]);
    return true;
}

/* STORE/TIME-XXXXXX, which no other test has. */
static const char *make_folder(struct test *test, const char *store)
{
    char stamp[32];

    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime(&(time_t){time(NULL)}));
    mkdir(store, 0777);

    const char *folder = mkdtemp(arena_format(&test->arena, "%s/%s-XXXXXX", store, stamp));

    if (!folder)
        failure_set(test->failure, STATUS_BAD_INPUT,
                    "cannot make a folder in %s: %s; choose another with --store", store, strerror(errno));
    return folder;
}

static int run_once(struct test *test, uint64_t seed)
{
    const char *store = given_or(test, OPTION_STORE, "store");
    bool had_store = access(store, F_OK) == 0;
    const char *folder = make_folder(test, store);
    size_t shared = test->run.options.count;

    if (!folder)
        return STATUS_BAD_INPUT;
    add(test, OPTION_SEED, arena_format(&test->arena, "%llu", (unsigned long long)seed));
    add(test, OPTION_LOGS, arena_format(&test->arena, "%s/node-logs", folder));
    add(test, OPTION_HISTORY,
        given_or(test, OPTION_HISTORY, arena_format(&test->arena, "%s/history.jsonl", folder)));
    add(test, OPTION_HTML, given_or(test, OPTION_HTML, arena_format(&test->arena, "%s/page.html", folder)));
    test->manner.folder = folder;

    int status = run_hosted(&test->run, test->manner, test->failure);

    test->run.options.count = shared;
    fflush(stdout);
    if (rmdir(folder) != 0)
        remark("the files of this test are in %s", folder);
    else if (!had_store)
        rmdir(store);
    return status;
}

int command_test(const struct arguments *arguments, struct failure *failure)
{
    struct test test = {arguments, .manner.staggered = true, .nodes = DEFAULT_NODES, .failure = failure};
    int64_t count = 1;
    uint64_t seed = 0;
    bool ready = translate(&test) && read_seed(arguments, &seed, failure) &&
                 option_integer(arguments, OPTION_TEST_COUNT, 1, 1000000, &count, failure);
    int status = ready ? STATUS_OK : (int)failure->status;

    for (int64_t i = 0; status == STATUS_OK && i < count; i++)
        status = run_once(&test, seed + (uint64_t)i);
    arguments_free(&test.run);
    arena_free(&test.arena);
    return status;
}
