#include <stdlib.h>

#include "history/transactions/inquiry.h"

/* What the transaction at hand has done to a key so far. */
struct own_view {
    int32_t transaction;                 /* from 1 */
    const struct transaction_step *read; /* its latest, or NULL */
    int32_t writes, writes_since_read, last_write;
};

struct read_check {
    struct inquiry *inquiry;
    int32_t reader;
    const struct transaction_step *step;
    struct own_view *views;                  /* per key */
    const struct transaction_step **seen_by; /* per version: the latest read that had it */
};

bool inquiry_accuse(struct inquiry *inquiry, const char *name, int32_t culprit, int32_t other,
                    const char *format, ...)
{
    struct anomaly *anomaly = &inquiry->anomaly;
    va_list arguments;

    va_start(arguments, format);
    anomaly->name = name;
    anomaly->explanation =
        arena_format(&anomaly->arena, "%s: %s", name, arena_format_list(&anomaly->arena, format, arguments));
    va_end(arguments);
    PUSH(anomaly->witness, (struct culprit){culprit});
    if (other != NO_INDEX && other != culprit)
        PUSH(anomaly->witness, (struct culprit){other});
    return false;
}

static bool accuse(const struct read_check *check, const char *name, const struct version *version,
                   const char *why)
{
    const struct transactions *history = check->inquiry->history;
    struct arena *arena = &check->inquiry->anomaly.arena;

    return inquiry_accuse(check->inquiry, name, check->reader, version ? version->writer : NO_INDEX,
                          "T%d read %s from key %.40s, %s%s", check->reader + 1,
                          transaction_describe_value(history, check->step, arena),
                          history->keys.at[check->step->key].text,
                          version ? arena_format(arena, "but %.40s ", version->text) : "", why);
}

static bool check_version(struct read_check *check, int32_t index)
{
    struct inquiry *inquiry = check->inquiry;
    const struct transactions *history = inquiry->history;
    const struct version *version = step_version(history, check->step, index);
    const struct transaction_step **seen_by = &check->seen_by[version - history->versions.at];

    if (version->writer == NO_INDEX)
        return accuse(check, "garbage-read", version, "was never written there");
    if (*seen_by == check->step)
        return accuse(check, "duplicate-element", version, "was appended only once");
    *seen_by = check->step;
    if (history->datatype == DATATYPE_LISTS && version->previous != NO_INDEX &&
        check->seen_by[version->previous] != check->step)
        return accuse(check, "incompatible-order", version,
                      "belongs after what its transaction appended before it");
    if (inquiry->isolation == READ_UNCOMMITTED)
        return true;
    if (history->all.at[version->writer].outcome == HISTORY_FAIL)
        return accuse(check, "G1a", version, "was written by a transaction that failed");
    if (index == check->step->count - 1 && version->is_overwritten && version->writer != check->reader)
        return accuse(check, "G1b", version, "was not its transaction's last write there");
    inquiry->committed[version->writer] = true;
    return true;
}

/* At any level a transaction sees the writes that it has made, and not those that it has yet to make. */
static bool sees_own_writes(const struct read_check *check, const struct own_view *view)
{
    const struct transactions *history = check->inquiry->history;
    int32_t own = 0;

    for (int32_t i = 0; i < check->step->count; i++)
        own += step_version(history, check->step, i)->writer == check->reader;
    if (history->datatype == DATATYPE_LISTS)
        return own == view->writes;
    return own ? view->writes && history->mentions.at[check->step->first] == view->last_write
               : !view->writes || check->step->count;
}

/* In a snapshot, nothing else changes the key meanwhile. */
static bool sees_no_other_change(const struct read_check *check, const struct own_view *view)
{
    const struct transactions *history = check->inquiry->history;
    const struct transaction_step *step = check->step, *earlier = view->read;

    for (int32_t i = step->count > view->writes ? step->count - view->writes : 0; i < step->count; i++)
        if (step_version(history, step, i)->writer != check->reader)
            return false;
    if (!earlier || (history->datatype != DATATYPE_LISTS && view->writes))
        return true;
    if (step->count != earlier->count + view->writes_since_read)
        return false;
    for (int32_t i = 0; i < earlier->count; i++)
        if (step_version(history, step, i) != step_version(history, earlier, i))
            return false;
    return true;
}

static bool check_step(struct read_check *check)
{
    const struct transaction_step *step = check->step;
    struct own_view *view = &check->views[step->key];

    if (view->transaction != check->reader + 1)
        *view = (struct own_view){check->reader + 1};
    if (step->writes) {
        view->writes++;
        view->writes_since_read++;
        view->last_write = check->inquiry->history->mentions.at[step->first];
        return true;
    }
    for (int32_t i = 0; i < step->count; i++)
        if (!check_version(check, i))
            return false;
    if (!sees_own_writes(check, view))
        return accuse(check, "internal", NULL, "which does not fit its own writes up to there");
    if (check->inquiry->isolation <= SNAPSHOT_ISOLATION && !sees_no_other_change(check, view))
        return accuse(check, "internal", NULL, "so the key changed under it after its own earlier step");
    view->read = step;
    view->writes_since_read = 0;
    return true;
}

bool inquiry_check_reads(struct inquiry *inquiry)
{
    const struct transactions *history = inquiry->history;
    struct read_check check = {inquiry, .views = allocate(history->keys.count + 1, sizeof(struct own_view)),
                               .seen_by = allocate(history->versions.count + 1, sizeof(void *))};
    bool sound = true;

    for (; sound && (size_t)check.reader < history->all.count; check.reader++) {
        if (history->all.at[check.reader].outcome != HISTORY_OK)
            continue;
        inquiry->committed[check.reader] = true;
        FOR_EACH_STEP (step, history, &history->all.at[check.reader]) {
            check.step = step;
            sound = sound && check_step(&check);
        }
    }
    free(check.views);
    free(check.seen_by);
    return sound;
}
