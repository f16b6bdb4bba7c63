/* Turns a history into what the searches work on, and keeps their budget. */
#include "history/checker.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

enum { WORK_BETWEEN_STOPS = 100000 };

static const struct history_operation *operation_of(const struct checker *checker, const struct op *op)
{
    return &checker->history->operations.at[op->operation];
}

static const char *text_or_empty(const struct checker *checker, int32_t index)
{
    return index ? history_text(checker->history, index) : "";
}

const char *checker_value(const struct checker *checker, const struct op *op)
{
    return text_or_empty(checker, operation_of(checker, op)->value);
}

const char *checker_describe(struct checker *checker, const struct op *op)
{
    return history_describe(checker->history, operation_of(checker, op), &checker->arena);
}

static int32_t add_content(struct checker *checker, const char *text, int32_t length)
{
    PUSH(checker->contents, (struct content){.text = text, .length = length, .last_writer = NO_OP});
    return (int32_t)checker->contents.count - 1;
}

static int32_t child_with(const struct checker *checker, int32_t parent, char byte)
{
    const struct content *contents = checker->contents.at;
    int32_t child = contents[parent].child;

    while (child != UNSEEN && contents[child].text[contents[parent].length] != byte)
        child = contents[child].sibling;
    return child;
}

static int32_t follow(const struct checker *checker, int32_t content, const char *text)
{
    for (; *text && content != UNSEEN; text++)
        content = child_with(checker, content, *text);
    return content;
}

static int32_t add_to_trie(struct checker *checker, int32_t content, const char *text)
{
    for (int32_t length = 0; text[length]; length++) {
        int32_t child = child_with(checker, content, text[length]);

        if (child == UNSEEN) {
            child = add_content(checker, text, length + 1);
            checker->contents.at[child].sibling = checker->contents.at[content].child;
            checker->contents.at[content].child = child;
        }
        content = child;
    }
    return content;
}

int32_t content_after(const struct checker *checker, int32_t content, const struct op *op)
{
    if (op->function == HISTORY_APPEND)
        return follow(checker, content, checker_value(checker, op));
    return op->function == HISTORY_READ ? content : op->leaves;
}

bool content_is_prefix(const struct checker *checker, int32_t prefix, int32_t whole)
{
    const struct content *a = &checker->contents.at[prefix], *b = &checker->contents.at[whole];

    return prefix != UNSEEN && a->length <= b->length && memcmp(a->text, b->text, (size_t)a->length) == 0;
}

static void collect_ops(struct checker *checker)
{
    const struct history *history = checker->history;
    int32_t *overwritten = allocate(history->texts.count, sizeof *overwritten); /* for each key */

    for (size_t event = 0; event < history->events.count; event++) {
        const struct history_operation *operation = &history->operations.at[history->events.at[event]];
        bool ok = operation->outcome == HISTORY_OK;
        struct op op = {.operation = history->events.at[event],
                        .function = operation->function,
                        .process = operation->process,
                        .key = operation->key,
                        .invoked = operation->invoked.event,
                        .returned = ok ? operation->completed.event : HISTORY_NEVER,
                        .stale_before = overwritten[operation->key]};

        if (operation->outcome == HISTORY_FAIL || (!ok && op.function == HISTORY_READ))
            continue;
        checker->keys[op.key].appended |= op.function == HISTORY_APPEND;
        if ((size_t)op.invoked == event)
            PUSH(checker->ops, op);
        else if (ok && op_overwrites(&op))
            overwritten[op.key] = (int32_t)most(overwritten[op.key], op.invoked);
    }
    free(overwritten);
}

static void sort_by_key(struct checker *checker)
{
    size_t texts = checker->history->texts.count, count = checker->ops.count;
    size_t *start = allocate(texts + 1, sizeof *start);

    checker->by_key = (index_list){allocate(count, sizeof(int32_t)), count, count};
    for (size_t i = 0; i < count; i++)
        start[checker->ops.at[i].key + 1]++;
    for (size_t key = 1; key < texts; key++)
        start[key] += start[key - 1];
    for (size_t i = 0; i < count; i++)
        checker->by_key.at[start[checker->ops.at[i].key]++] = (int32_t)i;
    free(start);
}

static struct op *op_by_key(const struct checker *checker, size_t index)
{
    return &checker->ops.at[checker->by_key.at[index]];
}

size_t checker_end_of_key(const struct checker *checker, size_t first)
{
    size_t end = first;

    while (end < checker->by_key.count && op_by_key(checker, end)->key == op_by_key(checker, first)->key)
        end++;
    return end;
}

/* What a text last stood for. It speaks of the key in hand if it is not below that key's first content. */
struct usage {
    int32_t content, written_at;
};

static void add_observed(struct checker *checker, struct op *op, struct usage *usages)
{
    const struct history_operation *operation = operation_of(checker, op);
    const struct key *key = &checker->keys[op->key];
    int32_t text = op->function == HISTORY_CAS ? operation->expected : operation->value;

    if (usages[text].content < key->first)
        usages[text].content = key->appended ? add_to_trie(checker, key->first, text_or_empty(checker, text))
                                             : add_content(checker, "", 0);
    op->needs = usages[text].content;
}

static void add_writer(struct checker *checker, struct op *op, struct usage *usages)
{
    struct key *key = &checker->keys[op->key];
    struct usage *usage = &usages[operation_of(checker, op)->value];

    if ((op->function != HISTORY_WRITE || usage->written_at == key->first) && checker->not_causal == NO_OP)
        checker->not_causal = op->operation;
    usage->written_at = key->first;
    if (op_overwrites(op))
        op->leaves = key->appended                 ? follow(checker, key->first, checker_value(checker, op))
                     : usage->content < key->first ? UNSEEN
                                                   : usage->content;

    int32_t *last = key->appended ? &key->last_writer : &checker->contents.at[op->leaves].last_writer;

    op->next_writer = *last;
    *last = (int32_t)(op - checker->ops.at);
}

static void begin_key(struct checker *checker, int32_t name, struct usage *usages)
{
    struct key *key = &checker->keys[name];
    int32_t text = history_initial(checker->history, name);

    key->first = add_content(checker, "", 0);
    key->initial =
        key->appended ? add_to_trie(checker, key->first, text_or_empty(checker, text)) : key->first;
    key->last_writer = NO_OP;
    usages[text] = (struct usage){key->initial, key->first};
}

static void name_contents(struct checker *checker)
{
    struct usage *usages = allocate(checker->history->texts.count, sizeof *usages);

    add_content(checker, "", 0); /* UNSEEN */
    for (size_t first = 0, end; first < checker->by_key.count; first = end) {
        end = checker_end_of_key(checker, first);
        begin_key(checker, op_by_key(checker, first)->key, usages);
        for (size_t i = first; i < end; i++)
            if (op_observes(op_by_key(checker, i)))
                add_observed(checker, op_by_key(checker, i), usages);
        for (size_t i = first; i < end; i++)
            if (op_by_key(checker, i)->function != HISTORY_READ)
                add_writer(checker, op_by_key(checker, i), usages);
    }
    free(usages);
}

void checker_init(struct checker *checker, const struct history *history, struct history_budget budget)
{
    *checker = (struct checker){
        .history = history,
        .keys = allocate(history->texts.count, sizeof *checker->keys),
        .latest_of_process = allocate(history->texts.count, sizeof *checker->latest_of_process),
        .not_causal = NO_OP,
        .budget = budget,
    };
    collect_ops(checker);
    sort_by_key(checker);
    name_contents(checker);
}

void checker_free(struct checker *checker)
{
    free(checker->ops.at);
    free(checker->by_key.at);
    free(checker->contents.at);
    free(checker->keys);
    free(checker->latest_of_process);
    arena_free(&checker->arena);
}

int32_t *checker_predecessors(struct checker *checker, const op_list *ops)
{
    int32_t *predecessors = allocate(ops->count, sizeof *predecessors), *latest = checker->latest_of_process;

    for (size_t i = 0; i < ops->count; i++)
        if (ops->at[i].process != NO_OP)
            latest[ops->at[i].process] = NO_OP;
    for (size_t i = 0; i < ops->count; i++) {
        const struct op *op = &ops->at[i];

        predecessors[i] = op->process == NO_OP ? NO_OP : latest[op->process];
        if (!op_is_optional(op))
            latest[op->process] = (int32_t)i;
    }
    return predecessors;
}

void checker_allow(struct checker *checker, int64_t work)
{
    checker->allowance = checker->work + least(work, NEVER - checker->work);
    checker->out_of_memory = false;
}

bool checker_is_spent(const struct checker *checker)
{
    return checker->stopped || (checker->budget.work && checker->work > checker->budget.work);
}

bool checker_spend(struct checker *checker, int64_t work)
{
    checker->work += work;
    if (checker->budget.stop && !checker->stopped && checker->work >= checker->next_stop_work) {
        checker->next_stop_work = checker->work + WORK_BETWEEN_STOPS;
        checker->stopped = checker->budget.stop(checker->budget.context);
    }
    return checker->work <= checker->allowance && !checker_is_spent(checker);
}

bool checker_can_hold(struct checker *checker, size_t bytes)
{
    checker->out_of_memory |= checker->budget.memory_bytes && bytes > checker->budget.memory_bytes;
    return !checker->out_of_memory;
}
