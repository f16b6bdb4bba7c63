#include "base/failure.h"

#include <stdio.h>
#include <stdlib.h>

void failure_set(struct failure *failure, enum status status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(failure->text, sizeof failure->text, format, arguments);
    va_end(arguments);
    failure->status = status;
}

void failure_prefix(struct failure *failure, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *place = format_text_list(format, arguments);
    va_end(arguments);

    struct failure inner = *failure;

    failure_set(failure, inner.status, "%.200s: %s", place, inner.text);
    free(place);
}
