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
    const char *apart =
        json_is_object(json_object_get(answer->scope, "varied")) ? ", if each case is counted apart" : "";

    if (answer->exhaustive && answer->builds_a_tree)
        print(file, PLAIN, "%s can form%s.\n", show_count(answer->outcomes, "different tree").text, apart);
    else if (answer->exhaustive)
        print(file, PLAIN, "Runs end in %s%s.\n", show_count(answer->outcomes, "different way").text, apart);
    else if (answer->shortfall && (!answer->found || answer->question == ASKS_MAXIMUM))
        print(file, PLAIN, "That is no proof, as %2$s; %1$s were gone through in order.\n",
              show_count(answer->states, "state").text, answer->shortfall);
    if (answer->exhaustive && flag_at(answer->scope, "pruned"))
        print(file, PLAIN,
              "Those states stand for all: the others differ only in the order of independent steps.\n");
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
            "No fixed delays and faults were found that produce this even with each link up to 10 ms slower, as on a real network; --trace keeps it, for `asynet replay`.\n");
    json_decref(violated);
    json_decref(summary);
}

static void print_livelock(const struct answer *answer, FILE *file)
{
    int64_t last_step = asynet_step(answer->found)->number;

    if (answer->is_cycle) {
        print(file, RED, "Found a fair cycle in which %s is never met.\n", answer->name);
        print(file, PLAIN, "Steps %s to %s lead back to the state before them, and can repeat for ever.\n",
              show_number(answer->first_step).text, show_number(last_step).text);
    } else {
        print(file, RED, "Found a long run without progress: after %s, %s is still not met.\n",
              show_count(last_step, "step").text, answer->name);
        print(file, PLAIN, "It is no cycle, and so no proof that it could go on for ever.\n");
    }
    print(file, PLAIN, "The run is fair: no message is lost or late, and every timer fires on time.\n\n");
    answer_print_story(answer->story, file);
    putc('\n', file);
    for (size_t i = 0; i < answer->found->verdicts.count; i++) {
        const struct verdict *verdict = &answer->found->verdicts.at[i];

        if (verdict->property.name == answer->name)
            print(file, PLAIN, "%s: %s.\n", answer->name, verdict->detail);
    }
}

static void print_no_livelock(const struct answer *answer, FILE *file)
{
    print(file, BOLD, "No fair cycle, and no long run without progress, was found in %s.\n",
          show_count(answer->schedules, "attempt").text);
    print(file, PLAIN, "That is no proof, as they were made at random.\n");
    scope_print(answer->scope, false, file);
}

void answer_print(const struct answer *answer, FILE *file)
{
    if (answer->question == ASKS_LIVELOCK) {
        (answer->found ? print_livelock : print_no_livelock)(answer, file);
        return;
    }
    print_headline(answer, file);
    if (answer->found)
        scope_print_case(answer->scope, file);
    print_reach(answer, file);
    if (answer->found)
        print_finding(answer, file);
}
