/* What `explore` does, apart from where its outputs go: a search, or one schedule that was chosen by hand. */
#ifndef CLI_EXPLORE_EXPLORATION_H
#define CLI_EXPLORE_EXPLORATION_H

#include "cli/explore/schedule.h"
#include "cli/explore/scope.h"
#include "cli/options/options.h"
#include "drivers/explore/search.h"
#include "views/explore/account.h"

#define SEARCH_BUDGET_US (10 * SECOND) /* without --timeout */

/* Fill in the arguments. Call exploration_free() in any case. */
struct exploration {
    const struct arguments *arguments;
    struct setup setup;
    struct asynet_run run;
    struct explorer explorer;
    struct search search;
    struct variety variety; /* zeros, unless it is one of many cases */

    /* Of the run that was followed. */
    struct account account;
    struct schedule schedule;
    json_t *story, *whole_story, *command; /* the first is the one to print */
};

bool exploration_prepare(struct exploration *exploration, const struct asynet_algorithm *algorithm,
                         struct failure *failure);
/* As search_run(). The run has not begun after it. */
bool exploration_search(struct exploration *exploration, struct failure *failure);

/* Either takes the run as far as it is to be concluded, or to its failure. The second is false if the text is
 * refused. */
void exploration_follow_finding(struct exploration *exploration);
bool exploration_follow_schedule(struct exploration *exploration, const char *text);
/* Then gives it its story, and a finding its command for a real network. */
void exploration_tell(struct exploration *exploration);

/* Of a search. */
bool exploration_found_violation(const struct exploration *exploration);
json_t *exploration_describe(const struct exploration *exploration);
void exploration_print(const struct exploration *exploration, FILE *file);
/* Of a schedule that was chosen by hand. */
void exploration_print_schedule(const struct exploration *exploration, FILE *file);

void exploration_free(struct exploration *exploration);

#endif
