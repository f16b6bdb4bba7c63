/* --all-inputs and --all-uids: a search for each way to give the nodes their inputs and UIDs. */
#ifndef CLI_EXPLORE_CASES_H
#define CLI_EXPLORE_CASES_H

#include "cli/explore/exploration.h"

bool cases_are_wanted(const struct arguments *arguments);

/* `plain` is prepared with the command's own arguments, and has the progress function. Returns the
 * exploration of the case with the finding, or else of any, with the counts of all; or NULL after a failure.
 */
struct exploration *cases_search(const struct exploration *plain, struct failure *failure);
void cases_free(struct exploration *exploration); /* takes NULL */

#endif
