#include "history/transactions/transactions.h"

#include <stdlib.h>
#include <strings.h>

#include "history/formats/values.h"

enum { STEPS_SHOWN = 12, ELEMENTS_SHOWN = 8 };

/* The index that a table has for a text, which is `next` if the text is new. */
static int32_t index_in(json_t *table, const char *text, size_t next)
{
    json_t *known = json_object_get(table, text);

    if (!known)
        json_object_set_new_nocheck(table, text, known = json_integer((json_int_t)next));
    return (int32_t)json_integer_value(known);
}

static int32_t find_key(struct transactions *history, const struct edn *key, struct arena *scratch)
{
    const char *text = value_spelling(key, scratch);
    int32_t index = index_in(history->key_indices, text, history->keys.count);

    if ((size_t)index == history->keys.count)
        PUSH(history->keys,
             (struct transaction_key){arena_format(&history->arena, "%s", text), json_object(), NO_INDEX});
    return index;
}

static int32_t find_version(struct transactions *history, int32_t key, const struct edn *value,
                            struct arena *scratch)
{
    const char *text = value_spelling(value, scratch);
    int32_t index = index_in(history->keys.at[key].versions, text, history->versions.count);

    if ((size_t)index == history->versions.count)
        PUSH(history->versions,
             (struct version){arena_format(&history->arena, "%s", text), key, NO_INDEX, NO_INDEX});
    return index;
}

static bool adopt_datatype(struct transactions *history, enum datatype datatype, struct failure *failure)
{
    if (!history->datatype)
        history->datatype = datatype;
    return history->datatype == datatype ||
           REFUSE(failure, "the keys hold %s",
                  history->datatype == DATATYPE_LISTS ? "lists, and this step is of a register"
                                                      : "registers, and this step is of a list");
}

static bool read_step(struct transactions *history, const struct edn *edn, struct transaction_step *step,
                      struct arena *scratch, struct failure *failure)
{
    if (edn->kind != EDN_SEQUENCE || edn->count != 3 || !edn->first->text)
        return REFUSE(failure, "a step of a transaction is [function key value]");

    const char *function = edn->first->text + (*edn->first->text == ':');
    const struct edn *value = edn->first->next->next;
    bool appends = strcasecmp(function, "append") == 0;

    *step = (struct transaction_step){appends || strcasecmp(function, "w") == 0,
                                      find_key(history, edn->first->next, scratch),
                                      (int32_t)history->mentions.count};
    if (!step->writes && strcasecmp(function, "r") != 0)
        return REFUSE(failure, "\"%.60s\" is no step of a transaction; there are r, w and append", function);
    if (value->kind == EDN_NIL)
        return !step->writes || REFUSE(failure, "a write needs a value other than nil");

    bool reads_list = !step->writes && value->kind == EDN_SEQUENCE && history->datatype != DATATYPE_REGISTERS;

    for (const struct edn *item = reads_list ? value->first : value; item; item = item->next, step->count++)
        PUSH(history->mentions, find_version(history, step->key, item, scratch));
    return adopt_datatype(history, appends || reads_list ? DATATYPE_LISTS : DATATYPE_REGISTERS, failure);
}

static bool claim_version(struct transactions *history, int32_t index, int32_t writer,
                          struct failure *failure)
{
    struct version *version = &history->versions.at[index];
    struct transaction_key *key = &history->keys.at[version->key];

    if (version->writer != NO_INDEX)
        return REFUSE(
            failure,
            "%.40s is written to key %.40s a second time; the check needs values that are unique in their key",
            version->text, key->text);
    version->writer = writer;
    if (key->last_write != NO_INDEX && history->versions.at[key->last_write].writer == writer) {
        version->previous = key->last_write;
        history->versions.at[key->last_write].is_overwritten = true;
    }
    key->last_write = index;
    return true;
}

static bool invoke(struct transactions *history, const struct transaction_event *event,
                   struct history_moment now, struct arena *scratch, struct failure *failure)
{
    int32_t index = (int32_t)history->all.count;
    struct transaction_step step;

    if (index_in(history->open, event->process, history->all.count) != index)
        return REFUSE(failure, "process %.40s begins a transaction while it has one open", event->process);
    PUSH(history->all, (struct transaction){arena_format(&history->arena, "%s", event->process),
                                            HISTORY_UNKNOWN,
                                            (int32_t)history->steps.count,
                                            0,
                                            now,
                                            {HISTORY_NEVER}});
    for (const struct edn *edn = event->steps->first; edn; edn = edn->next) {
        if (!read_step(history, edn, &step, scratch, failure) ||
            (step.writes && !claim_version(history, history->mentions.at[step.first], index, failure)))
            return false;
        PUSH(history->steps, step);
        history->all.at[index].step_count++;
    }
    return true;
}

static bool fill_in_reads(struct transactions *history, const struct transaction *transaction,
                          const struct edn *steps, struct arena *scratch, struct failure *failure)
{
    struct transaction_step step;
    int32_t index = transaction->first_step;

    if (steps->count != transaction->step_count)
        return REFUSE(failure, "the transaction was asked with %d steps, and this has %d",
                      transaction->step_count, steps->count);
    for (const struct edn *edn = steps->first; edn; edn = edn->next, index++) {
        struct transaction_step *asked = &history->steps.at[index];

        if (!read_step(history, edn, &step, scratch, failure))
            return false;
        if (step.writes != asked->writes || step.key != asked->key ||
            (step.writes && step_version(history, &step, 0) != step_version(history, asked, 0)))
            return REFUSE(failure, "step %d is not the one that was asked",
                          index - transaction->first_step + 1);
        *asked = step;
    }
    return true;
}

static bool complete(struct transactions *history, const struct transaction_event *event,
                     struct history_moment now, struct arena *scratch, struct failure *failure)
{
    const json_t *open = json_object_get(history->open, event->process);

    if (!open)
        return REFUSE(failure, "process %.40s ends a transaction that it did not begin", event->process);

    struct transaction *transaction = &history->all.at[json_integer_value(open)];

    json_object_del(history->open, event->process);
    if (event->type == HISTORY_OK && !fill_in_reads(history, transaction, event->steps, scratch, failure))
        return false;
    transaction->outcome = event->type;
    if (event->type != HISTORY_UNKNOWN)
        transaction->completed = now;
    return true;
}

bool transactions_add(struct transactions *history, const struct transaction_event *event,
                      struct failure *failure)
{
    struct history_moment now = {history->event_count++, event->line, event->time_us};
    struct arena scratch = {0};

    if (!history->open) {
        history->open = json_object();
        history->key_indices = json_object();
    }
    if (!now.event)
        history->has_only_ends = event->type != HISTORY_INVOKE;
    if (history->has_only_ends && event->type == HISTORY_INVOKE)
        return REFUSE(
            failure,
            "this begins a transaction, but line %d ended one that had not begun; is the file's head cut off?",
            history->all.at[0].invoked.line);
    if ((event->type <= HISTORY_OK || history->has_only_ends) &&
        (!event->steps || event->steps->kind != EDN_SEQUENCE))
        return REFUSE(failure, "a transaction is a list of steps, each [function key value]");

    if (event->time_us != HISTORY_NO_TIME && event->type == HISTORY_INVOKE && history->latest_end.line &&
        event->time_us < history->latest_end.time_us)
        history->early_line = history->early_line ? history->early_line : event->line;
    if (event->time_us != HISTORY_NO_TIME && event->type == HISTORY_OK &&
        (!history->latest_end.line || event->time_us > history->latest_end.time_us))
        history->latest_end = now;

    bool added = (!history->has_only_ends || invoke(history, event, now, &scratch, failure)) &&
                 (event->type == HISTORY_INVOKE ? invoke : complete)(history, event, now, &scratch, failure);

    arena_free(&scratch);
    return added;
}

void transactions_free(struct transactions *history)
{
    for (size_t key = 0; key < history->keys.count; key++)
        json_decref(history->keys.at[key].versions);
    free(history->all.at);
    free(history->steps.at);
    free(history->mentions.at);
    free(history->versions.at);
    free(history->keys.at);
    json_decref(history->key_indices);
    json_decref(history->open);
    arena_free(&history->arena);
    *history = (struct transactions){0};
}

const char *transaction_describe_value(const struct transactions *history,
                                       const struct transaction_step *step, struct arena *arena)
{
    int32_t first = step->count > ELEMENTS_SHOWN ? step->count - ELEMENTS_SHOWN : 0;
    const char *text = first ? "… " : "";

    for (int32_t i = first; i < step->count; i++)
        text = arena_format(arena, "%s%s%.40s", text, i > first ? " " : "",
                            step_version(history, step, i)->text);
    if (history->datatype == DATATYPE_LISTS && !step->writes)
        return arena_format(arena, "[%s]", text);
    return step->count ? text : "nil";
}

const char *transaction_describe(const struct transactions *history, const struct transaction *transaction,
                                 struct arena *arena)
{
    const char *write = history->datatype == DATATYPE_LISTS ? "append" : "w";
    const char *text =
        arena_format(arena, "T%d, by %s%.40s%s:", (int)(transaction - history->all.at) + 1,
                     history_is_number(transaction->process) ? "process " : "", transaction->process,
                     transaction->outcome == HISTORY_OK     ? ""
                     : transaction->outcome == HISTORY_FAIL ? ", failed"
                                                            : ", in doubt");
    int shown = 0;

    FOR_EACH_STEP (step, history, transaction) {
        if (shown == STEPS_SHOWN)
            return arena_format(arena, "%s, …", text);
        text = arena_format(arena, "%s%s %s %.40s %s", text, shown++ ? "," : "", step->writes ? write : "r",
                            history->keys.at[step->key].text,
                            step->writes || transaction->outcome == HISTORY_OK
                                ? transaction_describe_value(history, step, arena)
                                : "?");
    }
    return text;
}
