/* One HTTP request and its response: a refusal, the page, or the lines of a job as they come. */
#ifndef CLI_STUDIO_HTTP_EXCHANGE_H
#define CLI_STUDIO_HTTP_EXCHANGE_H

#include "cli/studio/http/door.h"
#include "cli/studio/http/library.h"
#include "cli/studio/jobs.h"

/* What all exchanges share. */
struct site {
    struct door door;
    struct jobs jobs;
    VECTOR(struct exchange *) sleepers; /* those that wait for their job */
    int connections;
};

/* For the library to call, with the site. */
enum MHD_Result exchange_proceed(void *context, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *bytes, size_t *size,
                                 void **state);
void exchange_end(void *context, struct MHD_Connection *connection, void **state,
                  enum MHD_RequestTerminationCode reason);
void site_count_connection(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_ConnectionNotificationCode change);

/* The library does not look at a connection that sleeps. So the first adds those to an empty list, and after
 * poll(2) the second ends each whose client has left. */
void exchanges_watch(const struct site *site, poll_list *list);
void exchanges_drop_closed(struct site *site, const poll_list *list);
/* Those whose job has news, or all. False if there was none. */
bool exchanges_wake(struct site *site, bool all);

#endif
