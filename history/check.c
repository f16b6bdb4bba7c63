#include "history/check.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/units.h"
#include "history/checker.h"

/* A part's first allowance, and how it grows. */
enum { FIRST_WORK = 20000, FIRST_WORK_PER_OP = 100, GROWTH = 4, LONGEST_TURN = 1 << 24, SHORTCUT_TURN = 16 };

const char *const history_model_names[] = {"linearizable", "sequential", "causal", NULL};
const char *const history_verdict_names[] = {"holds", "violated", "undecided", NULL};

/* Ops that can be judged apart from all others. They borrow their indices. */
typedef VECTOR(index_list) part_list;

/* A violation leaves its suspects, which the caller frees. */
static enum history_verdict judge_part(struct checker *checker, enum history_model model, index_list part,
                                       int64_t turn, index_list *suspects)
{
    int64_t work =
        turn > LONGEST_TURN ? NEVER : turn * (FIRST_WORK + FIRST_WORK_PER_OP * (int64_t)part.count);
    op_list ops = {allocate(part.count, sizeof *ops.at), part.count, part.count};

    for (size_t i = 0; i < part.count; i++)
        ops.at[i] = checker->ops.at[part.at[i]];
    checker_allow(checker, model == HISTORY_CAUSAL ? NEVER : work);

    struct finding finding = judge_ops(checker, model, &ops);
    bool out_of_memory = checker->out_of_memory;

    free(ops.at);
    if (finding.verdict == HISTORY_HOLDS)
        return HISTORY_HOLDS;

    /* To refute all that precedes a violation can take far longer than to convict the ops around it. */
    free(suspects->at);
    *suspects = (index_list){duplicate(part.at, part.count, sizeof *part.at), part.count, part.count};
    checker_allow(checker, work);
    if (narrow_suspects(checker, model, suspects, finding.stuck))
        return HISTORY_VIOLATED;
    checker->out_of_memory = out_of_memory;
    return finding.verdict;
}

/* The parts take ever longer turns, so that a hard one cannot hide an easy violation in another. */
static enum history_verdict judge_parts(struct checker *checker, enum history_model model, part_list parts,
                                        int64_t last_turn, index_list *suspects)
{
    bool too_large = false;

    for (int64_t turn = 1; parts.count && turn <= last_turn && !checker_is_spent(checker); turn *= GROWTH) {
        size_t open = 0;

        for (size_t i = 0; i < parts.count; i++) {
            enum history_verdict verdict = checker_is_spent(checker)
                                               ? HISTORY_UNDECIDED
                                               : judge_part(checker, model, parts.at[i], turn, suspects);

            if (verdict == HISTORY_VIOLATED)
                return verdict;
            too_large |= checker->out_of_memory;
            if (verdict == HISTORY_UNDECIDED && !checker->out_of_memory)
                parts.at[open++] = parts.at[i];
        }
        parts.count = open;
    }
    return parts.count || too_large ? HISTORY_UNDECIDED : HISTORY_HOLDS;
}

static enum history_verdict judge_each_key(struct checker *checker, enum history_model model,
                                           int64_t last_turn, index_list *suspects)
{
    part_list parts = {0};

    for (size_t first = 0, end; first < checker->by_key.count; first = end) {
        end = checker_end_of_key(checker, first);
        PUSH(parts, (index_list){checker->by_key.at + first, end - first});
    }

    enum history_verdict verdict = judge_parts(checker, model, parts, last_turn, suspects);

    free(parts.at);
    return verdict;
}

static enum history_verdict judge_whole(struct checker *checker, enum history_model model,
                                        index_list *suspects)
{
    index_list all = {0};

    for (size_t i = 0; i < checker->ops.count; i++)
        PUSH(all, (int32_t)i);

    enum history_verdict verdict = judge_parts(checker, model, (part_list){&all, 1}, NEVER, suspects);

    free(all.at);
    return verdict;
}

/* Sequential consistency is the hardest to decide, and does not compose by key. But linearizability implies
 * it, and it implies both causal consistency and its own holding for each key, and these often settle it. If
 * the causal check does, `model` becomes that. */
static enum history_verdict judge_sequential(struct checker *checker, enum history_model *model,
                                             index_list *suspects)
{
    bool causal = checker->not_causal == NO_OP;

    if (judge_each_key(checker, HISTORY_LINEARIZABLE, SHORTCUT_TURN, suspects) == HISTORY_HOLDS)
        return HISTORY_HOLDS;
    if (causal && judge_whole(checker, HISTORY_CAUSAL, suspects) == HISTORY_VIOLATED) {
        *model = HISTORY_CAUSAL;
        return HISTORY_VIOLATED;
    }
    if (!causal && judge_each_key(checker, HISTORY_SEQUENTIAL, SHORTCUT_TURN, suspects) == HISTORY_VIOLATED)
        return HISTORY_VIOLATED;
    return judge_whole(checker, HISTORY_SEQUENTIAL, suspects);
}

static char *explain_not_causal(struct checker *checker)
{
    const struct history_operation *operation = &checker->history->operations.at[checker->not_causal];
    struct arena *arena = &checker->arena;

    return format_text(
        "causal consistency is decided only for reads and uniquely valued writes, but %s%s%s",
        history_describe(checker->history, operation, arena),
        operation->function != HISTORY_WRITE                                    ? ""
        : operation->value != history_initial(checker->history, operation->key) ? " a second time"
                                                                                : ", the initial value",
        operation->invoked.line ? arena_format(arena, " (line %d)", operation->invoked.line) : "");
}

static char *explain_undecided(const struct checker *checker)
{
    size_t bytes = checker->budget.memory_bytes;

    if (checker->stopped)
        return format_text("the search was stopped before it found an order or ruled all out");
    if (checker_is_spent(checker))
        return format_text("the search gave up after %s", show_count(checker->budget.work, "step").text);
    return format_text("the search needs more than its %s %s of memory",
                       show_number((int64_t)(bytes >> 20 ? bytes >> 20 : bytes)).text,
                       bytes >> 20 ? "MiB" : "bytes");
}

struct history_result history_check(const struct history *history, enum history_model model,
                                    struct history_budget budget)
{
    struct history_result result = {.verdict = HISTORY_UNDECIDED};
    struct checker checker;
    index_list suspects = {0};

    checker_init(&checker, history, budget);
    if (model == HISTORY_CAUSAL && checker.not_causal != NO_OP)
        result.explanation = explain_not_causal(&checker);
    else if (model == HISTORY_SEQUENTIAL)
        result.verdict = judge_sequential(&checker, &model, &suspects);
    else if (model == HISTORY_CAUSAL)
        result.verdict = judge_whole(&checker, model, &suspects);
    else /* linearizability composes by key */
        result.verdict = judge_each_key(&checker, model, NEVER, &suspects);
    if (result.verdict == HISTORY_VIOLATED)
        name_witness(&checker, model, &suspects, &result);
    else if (result.verdict == HISTORY_UNDECIDED && !result.explanation)
        result.explanation = explain_undecided(&checker);
    result.work = checker.work;
    free(suspects.at);
    checker_free(&checker);
    return result;
}

static int32_t observed_by(const struct history_operation *operation)
{
    if (operation->outcome != HISTORY_OK)
        return -1;
    return operation->function == HISTORY_READ  ? operation->value
           : operation->function == HISTORY_CAS ? operation->expected
                                                : -1;
}

/* Did the operation that found it begin before any change to the key had ended, and before any that could
 * store it? */
static bool is_found_first(const struct history *history, int32_t key, int32_t value)
{
    bool changed = false;

    for (size_t event = 0; event < history->events.count; event++) {
        const struct history_operation *operation = &history->operations.at[history->events.at[event]];
        bool begins = (size_t)operation->invoked.event == event;

        if (operation->key != key)
            continue;
        if (begins && !changed && observed_by(operation) == value)
            return true;
        if (operation->function == HISTORY_READ)
            continue;
        if (operation->function == HISTORY_APPEND || operation->value == value)
            return false;
        changed |= !begins && operation->outcome == HISTORY_OK;
    }
    return false;
}

int32_t history_guess_initial(const struct history *history, const struct history_result *result)
{
    enum { LARGEST_WITNESS = 3 };

    for (size_t i = 0; result->witness.count <= LARGEST_WITNESS && i < result->witness.count; i++) {
        const struct history_operation *operation = &history->operations.at[result->witness.at[i]];
        int32_t value = observed_by(operation);

        if (value >= 0 && value != history_initial(history, operation->key) &&
            is_found_first(history, operation->key, value))
            return value;
    }
    return -1;
}

void history_result_free(struct history_result *result)
{
    free(result->explanation);
    free(result->witness.at);
    *result = (struct history_result){0};
}
