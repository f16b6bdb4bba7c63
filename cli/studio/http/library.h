/* libmicrohttpd. It is loaded when the studio starts, as its TLS libraries would slow every other command. */
#ifndef CLI_STUDIO_HTTP_LIBRARY_H
#define CLI_STUDIO_HTTP_LIBRARY_H

#include <microhttpd.h>

#include "base/failure.h"

#define MHD_FUNCTIONS(F)             \
    F(start_daemon)                  \
    F(stop_daemon)                   \
    F(run)                           \
    F(get_timeout)                   \
    F(get_daemon_info)               \
    F(get_connection_info)           \
    F(lookup_connection_value)       \
    F(suspend_connection)            \
    F(resume_connection)             \
    F(create_response_from_buffer)   \
    F(create_response_from_callback) \
    F(add_response_header)           \
    F(queue_response)                \
    F(destroy_response)

/* mhd.run is MHD_run, and so on. */
extern struct mhd {
#define MEMBER(name) __typeof__(MHD_##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    MHD_FUNCTIONS(MEMBER)
#undef MEMBER
} mhd;

bool mhd_load(struct failure *failure);

#endif
