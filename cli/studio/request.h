/* One request, read into the arguments of a command. It can name only the options that are listed here. */
#ifndef CLI_STUDIO_REQUEST_H
#define CLI_STUDIO_REQUEST_H

#include "cli/studio/studio.h"

enum request_kind {
    REQUEST_CATALOGUE,
    REQUEST_EXPLAIN,
    REQUEST_NETWORK,
    REQUEST_RUN,
    REQUEST_REAL,
    REQUEST_OUTCOMES,
    REQUEST_CHOOSE,
    REQUEST_SEARCH,
    REQUEST_PAGE,
    REQUEST_CHANGES,
    REQUEST_KINDS
};

extern const char *const request_names[]; /* up to NULL */

/* The requests for which an option counts. */
enum audience { FOR_NONE, FOR_ALL, FOR_REAL, FOR_CHOOSE, FOR_SEARCH };

extern const char *const audience_names[];
extern const enum audience option_audiences[OPTION_COUNT];

/* Fill in the first part. */
struct request {
    enum request_kind kind;
    json_t *json; /* an object, which the request owns */

    const char *algorithm;            /* or "" */
    const struct served_file *source; /* if that is a file */
    const char *dropped;              /* the name of a topology that came with it, or NULL */
    struct arguments arguments;       /* the algorithm, and the options that count */
    char *schedule;                   /* if it is chosen by hand; else NULL */
    char *command;                    /* NULL until it has been read */
};

bool request_read(struct request *request, const struct studio *studio, struct failure *failure);
void request_free(struct request *request);

enum pace request_pace(const struct request *request);
/* The command of a request with these arguments and this schedule, for the caller to free. */
char *request_spell(const struct request *request, const struct arguments *arguments, const char *schedule);

#endif
