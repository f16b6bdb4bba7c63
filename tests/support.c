#include "tests/support.h"

#include <ftw.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include "base/os/files.h"
#include "cli/run/configure.h"
#include "drivers/sim/simulator.h"
#include "engine/run/result.h"
#include "views/report.h"

static struct arena arena;
static json_t *kept;
static char folder[] = "/tmp/asynet-test-XXXXXX";

#define FORMATTED(name, format)                                                                         \
    va_list arguments;                                                                                  \
    va_start(arguments, format);                                                                        \
    char *name = arena_format_list(&arena, format, arguments); /* NOLINT(bugprone-macro-parentheses) */ \
    va_end(arguments)

const char *text(const char *format, ...)
{
    FORMATTED(result, format);
    return result;
}

static json_t *keep(json_t *json, const char *command)
{
    if (!kept)
        kept = json_array();
    if (json_array_size(kept) == 64)
        json_array_remove(kept, 0);
    json_object_set_new(json, "repeat", json_string(command));
    json_array_append_new(kept, json);
    return json;
}

static json_t *describe(struct asynet_run *run)
{
    char *bytes;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);

    run_conclude(run);
    result_write(run, NULL, false, file);
    fflush(file);

    json_t *result = json_loads(bytes, 0, NULL);
    size_t report = size;

    report_print(run, file);
    fclose(file);
    json_object_set_new(result, "report", json_string(bytes + report));
    free(bytes);
    return result;
}

/* The latest run of an algorithm that a test has broken. */
static struct {
    const json_t *result;
    struct asynet_algorithm algorithm;
    const char *options;
} broken;

static bool is_in_catalogue(const struct asynet_algorithm *algorithm)
{
    const struct asynet_algorithm *known;

    for (size_t i = 0; (known = catalogue_at(i, NULL)); i++)
        if (known == algorithm)
            return true;
    return false;
}

static json_t *try_simulation(const struct asynet_algorithm *algorithm, const char *options,
                              struct failure *failure)
{
    struct arguments arguments = {0};
    struct setup setup = {0};
    struct asynet_run run = {0};
    json_t *result = NULL;
    wordexp_t words;

    setlocale(LC_CTYPE, "C.UTF-8");
    cr_assert_eq(wordexp(text("--net sim %s", options), &words, WRDE_NOCMD), 0, "bad quoting: %s", options);
    if (arguments_parse(&arguments, words.we_wordv, GROUPS_OF_A_RUN, failure) &&
        configure_run(&setup, algorithm, &arguments, failure) && run_init(&run, &setup, failure)) {
        world_measure_delays(&run.world);
        if (simulate(&run))
            result = keep(describe(&run), text("asynet run %s --net sim %s", algorithm->name, options));
    }
    run_free(&run);
    setup_free(&setup);
    arguments_free(&arguments);
    wordfree(&words);
    return result;
}

json_t *simulated(const struct asynet_algorithm *algorithm, const char *format, ...)
{
    FORMATTED(options, format);

    struct failure failure = {0};
    json_t *result = try_simulation(algorithm, options, &failure);

    cr_assert(result, "asynet run %s --net sim %s\n%s", algorithm->name, options, failure.text);
    broken.result = is_in_catalogue(algorithm) ? NULL : result;
    broken.algorithm = *algorithm;
    broken.options = options;
    return result;
}

const char *simulation_error(const struct asynet_algorithm *algorithm, int status, const char *format, ...)
{
    FORMATTED(options, format);

    struct failure failure = {0};

    cr_assert(!try_simulation(algorithm, options, &failure), "it ran: asynet run %s %s", algorithm->name,
              options);
    cr_assert_eq((int)failure.status, status, "%s: %s", options, failure.text);
    return text("%s", failure.text);
}

json_t *at(const json_t *json, const char *format, ...)
{
    FORMATTED(path, format);
    for (char *key; json && (key = strsep(&path, "."));)
        json =
            json_is_array(json) ? json_array_get(json, strtoul(key, NULL, 10)) : json_object_get(json, key);
    return (json_t *)json;
}

static const char *context(const json_t *result)
{
    char *properties = json_dumps(at(result, "properties"), JSON_INDENT(1));
    const char *words = text("%s\n%s", text_at(result, "repeat"),
                             at(result, "report") || !properties ? text_at(result, "report") : properties);

    free(properties);
    return words;
}

/* Criterion sends a message for every assertion, which would take most of a sweep's time. */
#define REQUIRE(condition, ...)          \
    do {                                 \
        if (!(condition))                \
            cr_assert_fail(__VA_ARGS__); \
    } while (0)

int64_t integer(const json_t *json, const char *format, ...)
{
    FORMATTED(path, format);

    const json_t *value = at(json, "%s", path);

    REQUIRE(json_is_number(value) || json_is_boolean(value), "no number at %s: %s", path, context(json));
    return json_is_integer(value) ? json_integer_value(value)
                                  : json_is_true(value) + llround(json_number_value(value));
}

const char *verdict(const json_t *result, const char *property)
{
    size_t i;
    json_t *item;

    json_array_foreach (at(result, "properties"), i, item)
        if (text_is(item, "name", property))
            return text_at(item, "verdict");
    return "absent";
}

void assert_ok(const json_t *result)
{
    size_t i;
    json_t *item;

    REQUIRE(flag_at(result, "ok"), "%s", context(result));
    json_array_foreach (at(result, "properties"), i, item)
        REQUIRE(text_is(item, "verdict", "holds"), "%s", context(result));
}

void assert_violates(const json_t *result, const char *property)
{
    REQUIRE(!strcmp(verdict(result, property), "violated") && !flag_at(result, "ok"),
            "%s is not violated: %s", property, context(result));
    if (result == broken.result)
        REQUIRE(explore_finds(&broken.algorithm, broken.options, property), "explore does not find %s: %s",
                property, context(result));
}

void assert_integer(const json_t *result, const char *path, int64_t expected)
{
    REQUIRE(integer(result, "%s", path) == expected, "%s is %lld, not %lld: %s", path,
            (long long)integer(result, "%s", path), (long long)expected, context(result));
}

void assert_text(const json_t *result, const char *path, const char *expected)
{
    REQUIRE(!strcmp(text_of(at(result, "%s", path)), expected), "%s is \"%s\", not \"%s\": %s", path,
            text_of(at(result, "%s", path)), expected, context(result));
}

void assert_contains(const char *haystack, const char *needle)
{
    REQUIRE(strstr(haystack, needle), "\"%s\" is not in:\n%.3000s", needle, haystack);
}

const char *some_graph(int seed, int most_nodes)
{
    static const char *const shapes[] = {"line:1", "line:2", "line:6", "star:6", "complete:5"};

    if (seed < (int)COUNT_OF(shapes))
        return text("-t %s --seed %d", shapes[seed], seed);
    return text("-t random:%d,0.%d --seed %d", 3 + seed % (most_nodes - 2), 1 + seed % 7, seed);
}

void *state_field(struct asynet_node *node, const char *name)
{
    const struct asynet_field *field = record_find(node->stepper->setup->algorithm->state, name);

    REQUIRE(field, "no field %s", name);
    return (char *)asynet_state(node) + field->offset;
}

int message_type(const struct asynet_algorithm *algorithm, const char *message)
{
    int type = 0;

    while (algorithm->messages[type].name && strcmp(algorithm->messages[type].name, message) != 0)
        type++;
    REQUIRE(algorithm->messages[type].name, "no message %s", message);
    return type;
}

struct asynet_algorithm with_handler(const struct asynet_algorithm *algorithm, const char *message,
                                     void (*receive)(struct asynet_node *node, asynet_port from,
                                                     const void *body))
{
    struct asynet_algorithm copy = *algorithm;
    size_t count = 0;

    while (algorithm->messages[count].name)
        count++;

    struct asynet_message_type *messages = arena_allocate(&arena, count + 1, sizeof *messages);

    memcpy(messages, algorithm->messages, count * sizeof *messages);
    messages[message_type(algorithm, message)].receive = receive;
    copy.messages = messages;
    return copy;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    return remove(path);
}

__attribute__((destructor)) static void remove_folder(void)
{
    if (!strstr(folder, "XXXXXX"))
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static const char *take_output(const char *name)
{
    struct failure failure;
    size_t size;
    const char *path = text("%s/%s", folder, name);
    char *bytes = file_read(path, 1 << 30, &size, &failure);

    REQUIRE(bytes, "%s", failure.text);

    const char *copy = text("%s", bytes);

    free(bytes);
    unlink(path);
    return copy;
}

const char *shell_script(const char *command)
{
    if (strstr(folder, "XXXXXX"))
        REQUIRE(mkdtemp(folder), "cannot make a folder");
    return text("cd %s || exit; exec </dev/null; BUILD='" BUILD_DIR "' SOURCE='" SOURCE_DIR "'\n"
                "PATH=$BUILD:$PATH DATA=$SOURCE/tests/data; . \"$DATA/tools.sh\"\n%s",
                folder, command);
}

struct shell shell(const char *format, ...)
{
    FORMATTED(command, format);

    const char *script = shell_script(text("exec >.out 2>.err\n%s", command));
    int status = 0;
    pid_t child = fork();

    if (!child) {
        /* A command that hangs fails its test, and its process group ends with it. */
        execlp("timeout", "timeout", "--kill-after=5", "600", "bash", "-o", "pipefail", "-c", script, NULL);
        _exit(127);
    }
    waitpid(child, &status, 0);

    struct shell result = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                           take_output(".out"), take_output(".err"), NULL, command};

    result.json = json_loads(result.out, 0, NULL);
    if (result.json)
        keep(result.json, command);
    return result;
}

struct shell expect(int status, const char *format, ...)
{
    FORMATTED(command, format);

    struct shell result = shell("%s", command);

    cr_assert_eq(result.status, status, "exit status %d, not %d: %s\n%.3000s%.3000s", result.status, status,
                 command, result.out, result.err);
    return result;
}

json_t *json_lines(const char *lines)
{
    json_t *list = keep(json_array(), "");

    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1) {
        json_t *line = json_loadb(lines, (size_t)(end - lines), 0, NULL);

        REQUIRE(line, "no JSON: %.300s", lines);
        json_array_append_new(list, line);
    }
    return list;
}

void assert_refused(const char *command, const char *cause)
{
    assert_contains(expect(2, "%s", command).err, cause);
}
