#include "cli/studio/answers/reply.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/units.h"

void reply_init(struct reply *reply, struct request *request, const struct studio *studio)
{
    *reply = (struct reply){request, studio, .output = fdopen(CHILD_OUTPUT, "w"), .began_us = monotonic_us(),
                            .members = json_object()};
}

void reply_add(struct reply *reply, const char *name, json_t *value)
{
    json_object_set_new(reply->members, name, value);
}

void reply_add_context(struct reply *reply)
{
    fflush(stdout);
    fflush(stderr);

    char *remarks = remarks_read(STDERR_FILENO);

    reply_add(reply, "command", text_to_json(reply->request->command));
    reply_add(reply, "remarks", text_to_json(remarks));
    free(remarks);
}

void reply_write(struct reply *reply)
{
    json_write_new(reply->members, "{", JSON_EMBED, reply->output);
    if (reply->data_name) {
        /* In JSON, a line can end only between values. */
        for (char *end = reply->data; (end = strchr(end, '\n'));)
            *end = ' ';
        fprintf(reply->output, ",\"%s\":%s", reply->data_name, reply->data);
    }
    fputs("}\n", reply->output);
    fflush(reply->output);
    reply->members = json_object();
    reply->data_name = NULL;
}

void reply_write_last(struct reply *reply)
{
    json_t *others = reply->members;

    reply->members = json_pack("{si}", "status", reply->status);
    reply_add_context(reply);
    json_object_update_new(reply->members, others);
    reply_write(reply);
}

struct arguments reply_limit_time(const struct reply *reply, int64_t default_us)
{
    struct arguments arguments = arguments_copy(&reply->request->arguments);
    int64_t spent_us = (monotonic_us() - reply->began_us) / SECOND * SECOND, wanted_us = default_us;
    int64_t left_us =
        most(MILLISECOND, reply->studio->time_limit_us[request_pace(reply->request)] - spent_us);

    if (option_duration(&arguments, OPTION_TIMEOUT, &wanted_us, &(struct failure){0}) && wanted_us > left_us)
        PUSH(arguments.options,
             (struct argument){OPTION_TIMEOUT, format_text("%s", spell_duration(left_us).text)});
    return arguments;
}

FILE *capture_begin(struct capture *capture)
{
    if (!(capture->file = open_memstream(&capture->text, &capture->size)))
        out_of_memory();
    return capture->file;
}

json_t *capture_end(struct capture *capture)
{
    if (fclose(capture->file) != 0 || !capture->text)
        out_of_memory();

    json_t *text = text_to_json(capture->text);

    free(capture->text);
    return text;
}
