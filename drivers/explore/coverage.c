#include "drivers/explore/coverage.h"

#include <string.h>

/* Most runs have the same properties, in the same places. */
static struct covered_property *find_or_add(struct coverage *coverage, const char *name, size_t likely)
{
    if (likely < coverage->properties.count && coverage->properties.at[likely].name == name)
        return &coverage->properties.at[likely];
    for (size_t i = 0; i < coverage->properties.count; i++)
        if (strcmp(coverage->properties.at[i].name, name) == 0)
            return &coverage->properties.at[i];
    PUSH(coverage->properties, (struct covered_property){name});
    return &coverage->properties.at[coverage->properties.count - 1];
}

void coverage_add(struct coverage *coverage, const struct asynet_run *run)
{
    coverage->endings += run->ended;
    coverage->was_marked = coverage->was_marked || (run->ended && !run_find_unmarked(run));
    for (size_t i = 0; i < run->verdicts.count; i++) {
        const struct verdict *verdict = &run->verdicts.at[i];
        struct covered_property *property = find_or_add(coverage, verdict->property.name, i);
        bool was_judged = verdict->property.invariant || verdict->property.at_end || verdict->detail;

        property->endings += run->ended && was_judged && verdict->outcome != INAPPLICABLE;
        property->has_invariant |= verdict->property.invariant != NULL;
        property->was_undecided |= verdict->outcome == UNDECIDED;
    }
}

void coverage_merge(struct coverage *coverage, const struct coverage *other)
{
    coverage->endings += other->endings;
    coverage->was_marked |= other->was_marked;
    for (size_t i = 0; i < other->properties.count; i++) {
        const struct covered_property *more = &other->properties.at[i];
        struct covered_property *property = find_or_add(coverage, more->name, i);

        property->endings += more->endings;
        property->has_invariant |= more->has_invariant;
        property->was_undecided |= more->was_undecided;
    }
}

enum cover coverage_of(const struct coverage *coverage, const struct covered_property *property)
{
    if (property->was_undecided)
        return COVERED_UNDECIDED;
    if (!property->endings)
        return !coverage->endings && property->has_invariant ? COVERED_ALWAYS : COVERED_NEVER;
    return property->endings < coverage->endings ? COVERED_SOMETIMES : COVERED_ALWAYS;
}

int coverage_count(const struct coverage *coverage, const struct goal *goal, enum cover cover)
{
    int count = 0;

    for (size_t i = 0; i < coverage->properties.count; i++)
        count += goal_concerns(goal, coverage->properties.at[i].name) &&
                 coverage_of(coverage, &coverage->properties.at[i]) == cover;
    return count;
}
