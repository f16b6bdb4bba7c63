#include "algorithms/storage/history.h"

#include "algorithms/storage/shared/client.h"

bool storage_keeps_history(const struct asynet_run *run)
{
    const struct asynet_field *field = asynet_find_field(run, "client");

    return field && field->record == &client_record;
}

bool storage_history(struct asynet_run *run, struct history *history)
{
    if (!storage_keeps_history(run))
        return false;

    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);
    const char **names = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *names);
    struct failure failure;

    for (const struct asynet_note *note = notes; count--; note++) {
        const struct operation *operation = note->body;

        if (!names[note->node])
            names[note->node] = asynet_name(run, note->node);

        /* A restart leaves the old client's operation open, so the new client is another process. */
        struct history_event event = {
            .type = note->type == NOTE_INVOKE ? HISTORY_INVOKE : HISTORY_OK,
            .function = operation->function == OPERATION_WRITE ? HISTORY_WRITE : HISTORY_READ,
            .process = note->restarts
                           ? asynet_text(run, "%s (life %d)", names[note->node], note->restarts + 1)
                           : names[note->node],
            .key = operation->key,
            .value = operation->value,
            .timed = true,
            .time_us = note->time_us,
        };

        if (!history_add(history, &event, &failure))
            break;
    }
    return true;
}
