/* Keeps who asked for the critical section, entered it and left it, and when. */
#include "algorithms/problems/mutex/mutex.h"

const struct mutex_history *mutex_history(struct asynet_run *run)
{
    return asynet_memory(run, &mutex_history_record);
}

bool mutex_waits(const struct asynet_run *run, asynet_id id)
{
    return asynet_is_up(run, id) && asynet_read(run, id, "section") == ASYNET_WANTED;
}

void mutex_record_step(struct asynet_run *run, int64_t before, int64_t after, asynet_id rival)
{
    struct mutex_history *history = asynet_memory(run, &mutex_history_record);
    asynet_id id = asynet_step(run)->node;
    int64_t now_us = asynet_step(run)->time_us;

    if (after == before)
        return;
    if (before != ASYNET_WANTED)
        history->asked_us[id] = now_us;
    if (after == ASYNET_HELD) {
        history->latest[id] = history->stays.count;
        asynet_append(&history->stays,
                      &(struct mutex_stay){id, history->asked_us[id], now_us, ASYNET_NONE, rival});
    } else if (before == ASYNET_HELD) {
        history->stays.at[history->latest[id]].left_us = now_us;
    }
}
