/* The files of --logs and --pcap. */
#ifndef CLI_LAB_RECORDS_H
#define CLI_LAB_RECORDS_H

#include "cli/lab/plan.h"

/* Opens and empties them all. A refusal has emptied none, and leaves no new file or folder. */
bool records_open(struct plan *plan, const struct arguments *arguments, struct failure *failure);

#endif
