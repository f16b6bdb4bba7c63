/* An answer in the making. Its process ends with it, so nothing here is freed. */
#ifndef CLI_STUDIO_ANSWERS_REPLY_H
#define CLI_STUDIO_ANSWERS_REPLY_H

#include <asynet/asynet.h>

#include "cli/studio/request.h"
#include "engine/values/value_json.h"

struct reply {
    struct request *request;
    const struct studio *studio;
    const struct asynet_algorithm *algorithm; /* once it is loaded */
    FILE *output;
    int64_t began_us;
    struct failure failure;

    /* Of the next line. */
    enum status status;
    json_t *members;
    const char *data_name; /* of one more member, whose JSON is `data`; or NULL */
    char *data;
    bool has_shown; /* the network, in this line or an earlier one */
};

void reply_init(struct reply *reply, struct request *request, const struct studio *studio);

/* It takes the reference. */
void reply_add(struct reply *reply, const char *name, json_t *value);
/* Its `command` and `remarks`, so far. */
void reply_add_context(struct reply *reply);
void reply_write(struct reply *reply);
void reply_write_last(struct reply *reply);

/* The request's arguments, with a --timeout that is within what is left of the studio's limit. */
struct arguments reply_limit_time(const struct reply *reply, int64_t default_us);

/* What is printed to `file` becomes a JSON text. */
struct capture {
    FILE *file;
    char *text;
    size_t size;
};

FILE *capture_begin(struct capture *capture);
json_t *capture_end(struct capture *capture);

#endif
