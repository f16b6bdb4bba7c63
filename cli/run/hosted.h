/* `asynet run --exec`: from the options to a run of hosted programs. */
#ifndef CLI_RUN_HOSTED_H
#define CLI_RUN_HOSTED_H

#include "cli/options/options.h"
#include "drivers/hosted/session.h"

/* What `asynet test` sets, and `run` has no option for. */
struct hosting_manner {
    const char *network_name; /* for the heading, or NULL */
    bool staggered;
    int64_t exponential_us;
    const char *folder; /* for the summary and the plot of latencies, or NULL */
};

bool wants_hosting(const struct arguments *arguments);
bool parse_ops_per_second(const char *text, double *per_second, struct failure *failure);
/* The session and the setup start as zeros, and are the caller's to free even after a failure. */
bool configure_hosted(struct setup *setup, struct session *session, const struct arguments *arguments,
                      struct failure *failure);
/* Returns the exit status. */
int run_hosted(const struct arguments *arguments, struct hosting_manner manner, struct failure *failure);

#endif
