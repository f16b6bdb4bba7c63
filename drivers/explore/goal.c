#include "drivers/explore/goal.h"

#include "base/json.h"
#include "base/text.h"
#include "engine/checks/queries.h"

/* The search itself plays the channel, so what that does is no finding unless it is asked for. */
bool goal_concerns(const struct goal *goal, const char *property)
{
    return goal->kind == GOAL_VIOLATION &&
           (goal->name ? strcmp(goal->name, property) == 0 : strcmp(property, "fifo-channels") != 0);
}

const char *goal_find_violation(const struct goal *goal, const struct asynet_run *run)
{
    for (size_t i = 0; i < run->verdicts.count; i++) {
        const struct asynet_property *property = &run->verdicts.at[i].property;

        if (run->verdicts.at[i].outcome == VIOLATED && goal_concerns(goal, property->name) &&
            !(property->flags & ASYNET_FAULT_FREE && run_had_faults(run)))
            return property->name;
    }
    return NULL;
}

double goal_number(const struct goal *goal)
{
    double number;

    if (TEXT_IS_ANY(goal->value, "true", "yes", "false", "no"))
        return TEXT_IS_ANY(goal->value, "true", "yes");
    return parse_real(goal->value, &number, &(struct failure){0}) ? number : NAN;
}

double goal_score(const struct goal *goal, const struct asynet_run *run)
{
    const json_t *fact = json_object_get(run->facts, goal->name);

    if (strcmp(goal->name, "messages") == 0)
        return (double)asynet_sent(run);
    return json_is_number(fact) ? json_number_value(fact) : -INFINITY;
}

bool goal_is_met(const struct goal *goal, const struct asynet_run *run, const char **property)
{
    *property = goal->kind == GOAL_VIOLATION ? goal_find_violation(goal, run) : NULL;
    if (goal->kind != GOAL_FACT)
        return goal->kind == GOAL_MAXIMUM ? goal_score(goal, run) >= goal->at_least : *property != NULL;

    const json_t *fact = json_object_get(run->facts, goal->name);

    if (json_is_number(fact) || json_is_boolean(fact))
        return json_number_value(fact) + json_is_true(fact) == goal_number(goal);
    return fact && strcmp(json_is_null(fact) ? "null" : text_of(fact), goal->value) == 0;
}
