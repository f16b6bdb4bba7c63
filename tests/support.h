/* What the suites share. Whatever these return lasts until the test ends, and a failure prints the command
 * that repeats it. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <criterion/criterion.h>

#include "algorithms/catalogue.h"
#include "base/json.h"
#include "base/memory.h"

const char *text(const char *format, ...) PRINTF(1);

/* Runs an algorithm in this process, with `--net sim` and these options. Returns its JSON result, with the
 * text `report` and the command to `repeat` added; only the latest 64 results are kept. The test fails if
 * there is no result. */
json_t *simulated(const struct asynet_algorithm *algorithm, const char *format, ...) PRINTF(2);
/* The message of a run that is expected to give no result, and to exit with this status. */
const char *simulation_error(const struct asynet_algorithm *algorithm, int status, const char *format, ...)
    PRINTF(3);

/* A member by its path, as in at(result, "nodes.%d.parent", 5), or NULL. */
json_t *at(const json_t *json, const char *format, ...) PRINTF(2);
/* The number there, or a boolean as 0 or 1. The test fails if there is none. */
int64_t integer(const json_t *json, const char *format, ...) PRINTF(2);
/* "holds", "violated", "undecided", or "absent". */
const char *verdict(const json_t *result, const char *property);

void assert_ok(const json_t *result); /* every property holds */
/* Where a test has broken the algorithm, a search must find the violation too, without the test's schedule.
 */
void assert_violates(const json_t *result, const char *property);
bool explore_finds(const struct asynet_algorithm *algorithm, const char *options, const char *property);
void assert_integer(const json_t *result, const char *path, int64_t expected);
void assert_text(const json_t *result, const char *path, const char *expected);
void assert_contains(const char *haystack, const char *needle);

/* For a seed from 0 on: -t and --seed for one node, two, a line, a star, a complete graph, and then random
 * graphs of up to `most_nodes`. */
const char *some_graph(int seed, int most_nodes);

/* For breaking an algorithm from a handler that wraps one of its own. */
void *state_field(struct asynet_node *node, const char *name);
/* A copy in which this message has another handler. */
struct asynet_algorithm with_handler(const struct asynet_algorithm *algorithm, const char *message,
                                     void (*receive)(struct asynet_node *node, asynet_port from,
                                                     const void *body));
int message_type(const struct asynet_algorithm *algorithm, const char *message);

struct shell {
    int status;
    const char *out, *err;
    json_t *json; /* the output, if it is one JSON value, with the command to `repeat` added to an object */
    const char *command;
};

/* Runs a command in bash, in a folder of this test's own, with the program under test first on the PATH.
 * It has $SOURCE, $BUILD, $DATA, and the functions of data/tools.sh. */
struct shell shell(const char *format, ...) PRINTF(1);
/* The same, and the test fails unless it exits with this status. */
struct shell expect(int status, const char *format, ...) PRINTF(2);
/* What bash is given for that, though with the output left where it is. */
const char *shell_script(const char *command);
/* It exits with 2, and says this. */
void assert_refused(const char *command, const char *cause);
json_t *json_lines(const char *lines); /* as an array */

#endif
