#include "views/explore/answer.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/units.h"
#include "engine/run/result.h"
#include "views/explore/scope.h"
#include "views/report.h"
#include "views/terminal.h"

static bool lists_any(const struct answer *answer, const char *properties)
{
    return json_array_size(json_object_get(answer->scope, properties));
}

static bool has_checked(const struct answer *answer)
{
    return lists_any(answer, "checked") || lists_any(answer, "checked_in_some_runs") ||
           lists_any(answer, "undecided");
}

static const char *why_nothing_was_checked(const struct answer *answer)
{
    if (!answer->came_to_rest)
        return "no run came to rest";
    if (lists_any(answer, "unchecked"))
        return "no property applies to these runs";
    return answer->is_python ? "the algorithm has no property; give it a `problem`, or use --problem"
                             : "the algorithm has no property; give it a .problem, or use --problem";
}

static void print_headline(const struct answer *answer, FILE *file)
{
    struct shown extent =
        answer->exhaustive ? show_count(answer->states, "state") : show_count(answer->schedules, "schedule");
    const char *proviso =
        !answer->trusts_timing ? ""
        : answer->is_python
            ? ", but only on the file's own claim (`timing`) that messages beat its timers"
            : ", but only on the file's own claim (.model.timing) that messages beat its timers";

    if (answer->question == ASKS_MAXIMUM && answer->found)
        print(file, BOLD, "The most %s in %s%s: %.15g.\n", answer->name, answer->exhaustive ? "all " : "",
              extent.text, answer->maximum);
    else if (answer->found && answer->question == ASKS_FACT)
        print(file, BOLD, "Found %s = %s, in %s.\n", answer->name, answer->value,
              show_count(asynet_step(answer->found)->number, "step").text);
    else if (answer->found)
        print(file, RED, "Found a violation of %s, in %s.\n", answer->name,
              show_count(asynet_step(answer->found)->number, "step").text);
    else if (answer->question != ASKS_VIOLATION)
        print(file, BOLD, "No run has %s = %s, in %s%s%s.\n", answer->name,
              answer->value ? answer->value : "a number", answer->exhaustive ? "all " : "", extent.text,
              proviso);
    else if (!has_checked(answer))
        print(file, YELLOW, "Nothing was checked in %s: %s.\n", extent.text, why_nothing_was_checked(answer));
    else if (answer->exhaustive)
        print(file, GREEN, "%s holds in all %s%s.\n",
              answer->name                     ? answer->name
              : lists_any(answer, "unchecked") ? "Every property that applies"
                                               : "Every property",
              extent.text, proviso);
    else
        print(file, BOLD, "There was no violation in %s%s.\n", extent.text, proviso);
}

static void print_reach(const struct answer *answer, FILE *file)
{
    if (answer->exhaustive && answer->builds_a_tree)
        print(file, PLAIN, "%s can form.\n", show_count(answer->outcomes, "different tree").text);
    else if (answer->exhaustive)
        print(file, PLAIN, "Runs end in %s.\n", show_count(answer->outcomes, "different way").text);
    else if (answer->shortfall && (!answer->found || answer->question == ASKS_MAXIMUM))
        print(file, PLAIN, "That is no proof, as %2$s; %1$s were gone through in order.\n",
              show_count(answer->states, "state").text, answer->shortfall);
    if (!answer->found || answer->question == ASKS_MAXIMUM)
        scope_print(answer->scope, answer->exhaustive, file);
}

void answer_print_story(const json_t *story, FILE *file)
{
    size_t i;
    json_t *line;

    json_array_foreach (story, i, line)
        print(file, PLAIN, "%s\n", text_of(line));
}

/* The lines of the run's own report that speak of the fact, as "Not breadth-first: …" does of breadth_first.
 */
static void print_mentions(const struct answer *answer, FILE *file)
{
    const char *fact = answer->name;
    char *word = format_text("%.*s", (int)strcspn(fact, "_"), fact);
    size_t i;
    json_t *line;

    json_array_foreach (answer->found->report, i, line)
        if (strcasestr(text_of(line), word))
            print_wrapped(file, text_of(line), 0, 0);
    free(word);
}

static void print_finding(const struct answer *answer, FILE *file)
{
    json_t *summary = result_summary(answer->found), *violated = json_array(), *item;
    size_t i;

    putc('\n', file);
    answer_print_story(answer->story, file);
    putc('\n', file);
    json_array_foreach (json_object_get(summary, "properties"), i, item)
        if (text_is(item, "verdict", "violated") && !text_is(item, "name", "fifo-channels"))
            json_array_append(violated, item);
    report_print_properties(violated, file);
    if (answer->question != ASKS_VIOLATION)
        print_mentions(answer, file);
    if (answer->command)
        print(file, PLAIN, "On a real network:\n  %s\n", answer->command);
    else
        print(
            file, PLAIN,
            "No fixed delays and faults were found that produce this on a real network; --trace keeps it, for `asynet replay`.\n");
    json_decref(violated);
    json_decref(summary);
}

void answer_print(const struct answer *answer, FILE *file)
{
    print_headline(answer, file);
    print_reach(answer, file);
    if (answer->found)
        print_finding(answer, file);
}
