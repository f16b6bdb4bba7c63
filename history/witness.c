/* Narrows a violation down to a few operations.
 *
 * Leaving a write out would make nonsense of the reads that saw it, and so prove nothing. Suspects are
 * therefore judged in an excerpt that also has every possible source of what they observed. A legal order of
 * the whole history is still legal when cut down to an excerpt, so an excerpt without one convicts the whole.
 */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/units.h"
#include "history/checker.h"

enum {
    FIRST_REACH = 4,
    TRIAL_WORK = 100000, /* for one excerpt, and as much again for every hundred ops in it */
    SHRINKING_WORK = 200000000,
};

struct excerpt {
    struct checker *checker;
    bool real_time;
    op_list ops;
    index_list members; /* the suspects, then their sources */
};

static void admit(struct excerpt *excerpt, int32_t index, bool suspect)
{
    struct op op = excerpt->checker->ops.at[index];

    if (op.admitted)
        return;
    excerpt->checker->ops.at[index].admitted = true;
    PUSH(excerpt->members, index);
    /* A mere source asks for no sources of its own, and a mere append may go anywhere. */
    if (!suspect && op.function == HISTORY_CAS) {
        op.function = HISTORY_WRITE;
        op.needs = UNSEEN;
    } else if (!suspect && op.function == HISTORY_APPEND) {
        op.process = NO_OP;
        op.invoked = -1;
        op.returned = HISTORY_NEVER;
    }
    PUSH(excerpt->ops, op);
}

static void admit_sources(struct excerpt *excerpt, const struct op *reader)
{
    struct checker *checker = excerpt->checker;
    const struct key *key = &checker->keys[reader->key];
    const struct content *needed = &checker->contents.at[reader->needs];
    bool found = reader->needs == key->initial;
    int32_t stale = NO_OP;

    for (int32_t at = key->appended ? key->last_writer : needed->last_writer; at != NO_OP;
         at = checker->ops.at[at].next_writer, checker->work++) {
        const struct op *writer = &checker->ops.at[at];

        if (writer->function == HISTORY_APPEND) {
            const char *part = checker_value(checker, writer);

            checker->work += writer->admitted ? 0 : needed->length / 16;
            if (!writer->admitted && memmem(needed->text, (size_t)needed->length, part, strlen(part)))
                admit(excerpt, at, false);
        } else if (writer == reader || (excerpt->real_time && writer->invoked > reader->returned) ||
                   (key->appended && !content_is_prefix(checker, writer->leaves, reader->needs))) {
            continue;
        } else if (excerpt->real_time && writer->returned < reader->stale_before) {
            stale = (int32_t)most(stale, at);
        } else {
            admit(excerpt, at, false);
            found = true;
        }
    }
    /* The proof does without it, but the reader wants to see where a stale value came from. */
    if (!found && stale != NO_OP)
        admit(excerpt, stale, false);
}

static int compare_invocations(const void *left, const void *right)
{
    const struct op *a = left, *b = right;

    return a->invoked != b->invoked ? a->invoked - b->invoked : a->operation - b->operation;
}

/* It is whole only if the allowance lasts. */
static struct excerpt make_excerpt(struct checker *checker, enum history_model model,
                                   const index_list *suspects)
{
    struct excerpt excerpt = {.checker = checker, .real_time = model == HISTORY_LINEARIZABLE};

    for (size_t i = 0; i < suspects->count; i++)
        admit(&excerpt, suspects->at[i], true);
    for (size_t i = 0; i < suspects->count && checker_spend(checker, 8); i++)
        if (op_observes(&checker->ops.at[suspects->at[i]]))
            admit_sources(&excerpt, &checker->ops.at[suspects->at[i]]);
    for (size_t i = 0; i < excerpt.members.count; i++)
        checker->ops.at[excerpt.members.at[i]].admitted = false;
    if (excerpt.ops.count > suspects->count)
        qsort(excerpt.ops.at, excerpt.ops.count, sizeof *excerpt.ops.at, compare_invocations);
    return excerpt;
}

static void free_excerpt(struct excerpt *excerpt)
{
    free(excerpt->ops.at);
    free(excerpt->members.at);
}

struct finding judge_ops(struct checker *checker, enum history_model model, const op_list *ops)
{
    return model == HISTORY_CAUSAL ? find_causal_order(checker, ops)
                                   : find_order(checker, ops, model == HISTORY_LINEARIZABLE);
}

static bool are_guilty(struct checker *checker, enum history_model model, const index_list *suspects)
{
    struct excerpt excerpt = make_excerpt(checker, model, suspects);
    bool guilty =
        checker_spend(checker, 0) && judge_ops(checker, model, &excerpt.ops).verdict == HISTORY_VIOLATED;

    free_excerpt(&excerpt);
    return guilty;
}

bool narrow_suspects(struct checker *checker, enum history_model model, index_list *suspects, size_t stuck)
{
    for (size_t reach = FIRST_REACH; reach < suspects->count && checker_spend(checker, 0); reach *= 2) {
        size_t first = stuck > reach ? stuck - reach : 0;
        size_t end = stuck + reach < suspects->count ? stuck + reach : suspects->count;

        if (are_guilty(checker, model, &(index_list){suspects->at + first, end - first})) {
            memmove(suspects->at, suspects->at + first, (end - first) * sizeof *suspects->at);
            suspects->count = end - first;
            return true;
        }
    }
    return false;
}

/* Acquits each run of this many suspects that the violation can do without. */
static bool acquit_runs(struct checker *checker, enum history_model model, index_list *suspects, size_t run,
                        bool only_observers, int64_t last_work)
{
    index_list rest = {allocate(suspects->count, sizeof *rest.at), 0, suspects->count};
    size_t before = suspects->count;

    for (size_t end = suspects->count; end && checker->work < last_work && !checker_is_spent(checker);) {
        size_t first = end > run ? end - run : 0;

        if (only_observers && !op_observes(&checker->ops.at[suspects->at[first]])) {
            end = first;
            continue;
        }
        rest.count = suspects->count - (end - first);
        memcpy(rest.at, suspects->at, first * sizeof *rest.at);
        memcpy(rest.at + first, suspects->at + end, (rest.count - first) * sizeof *rest.at);
        checker_allow(checker, TRIAL_WORK + (int64_t)rest.count * TRIAL_WORK / 100);
        if (rest.count && are_guilty(checker, model, &rest)) {
            memcpy(suspects->at, rest.at, rest.count * sizeof *rest.at);
            suspects->count = rest.count;
        }
        end = first;
    }
    free(rest.at);
    return suspects->count < before;
}

static int compare_indices(const void *left, const void *right)
{
    return *(const int32_t *)left - *(const int32_t *)right;
}

/* A read may be a suspect only because it brings in a write. Once that is a suspect too, the read can go. */
static void accuse_sources(struct checker *checker, enum history_model model, index_list *suspects)
{
    checker_allow(checker, TRIAL_WORK * 100L);

    struct excerpt excerpt = make_excerpt(checker, model, suspects);

    for (size_t i = suspects->count; i < excerpt.members.count; i++)
        if (checker->ops.at[excerpt.members.at[i]].function == HISTORY_WRITE)
            PUSH(*suspects, excerpt.members.at[i]);
    qsort(suspects->at, suspects->count, sizeof *suspects->at, compare_indices);
    free_excerpt(&excerpt);
}

static void shrink(struct checker *checker, enum history_model model, index_list *suspects)
{
    int64_t last_work = checker->work + SHRINKING_WORK;

    for (size_t run = suspects->count / 2; run > 1;
         run = (size_t)least((int64_t)run, (int64_t)suspects->count) / 2)
        acquit_runs(checker, model, suspects, run, false, last_work);
    accuse_sources(checker, model, suspects);
    acquit_runs(checker, model, suspects, 1, true, last_work);
    while (acquit_runs(checker, model, suspects, 1, false, last_work))
        continue;
}

/* Of the ops that returned before this one was invoked, the last that speaks for another value. */
static const struct op *contradiction_of(const op_list *ops, const struct op *reader)
{
    const struct op *last = NULL;

    for (const struct op *op = ops->at; op < reader; op++)
        if (op->returned < reader->invoked && (!last || op->returned > last->returned) &&
            (op->function == HISTORY_READ ? op->needs : op->leaves) != reader->needs)
            last = op;
    return last;
}

/* Whether anything that may store the reader's value can take effect between these two. */
static bool has_source_between(const struct checker *checker, const struct op *earlier,
                               const struct op *reader)
{
    for (const struct op *op = checker->ops.at; op < checker->ops.at + checker->ops.count; op++)
        if (op->key == reader->key && op->function != HISTORY_READ && op->operation != reader->operation &&
            op->operation != earlier->operation && op->returned > earlier->invoked &&
            op->invoked < reader->returned &&
            (op->leaves == reader->needs || checker->keys[op->key].appended))
            return true;
    return false;
}

static char *explain(struct checker *checker, enum history_model model, const op_list *ops, size_t shown)
{
    const struct op *reader = NULL, *earlier;
    const char *why = model == HISTORY_CAUSAL ? find_causal_order(checker, ops).why : NULL;

    for (size_t i = 0; i < ops->count; i++)
        if (op_observes(&ops->at[i]) && !op_is_optional(&ops->at[i]))
            reader = &ops->at[i];
    if (why)
        return format_text("%s", why);
    if (reader && shown == 1)
        return format_text("%s, but nothing %s that value", checker_describe(checker, reader),
                           model == HISTORY_LINEARIZABLE ? "can yet have stored" : "else stores");
    if (reader && model == HISTORY_LINEARIZABLE && (earlier = contradiction_of(ops, reader)))
        return format_text(
            "%s after %s, and %s", checker_describe(checker, reader), checker_describe(checker, earlier),
            has_source_between(checker, earlier, reader)
                ? "no order of the overlapping operations accounts for both that and the other results"
                : "no overlapping operation can account for it");
    return format_text("no order of these %s keeps %s and gives each the latest value",
                       show_count((int64_t)shown, "operation").text,
                       model == HISTORY_LINEARIZABLE ? "to real time" : "each process's own order");
}

void name_witness(struct checker *checker, enum history_model model, index_list *suspects,
                  struct history_result *result)
{
    shrink(checker, model, suspects);

    /* The verdict stands, so it is told even if the budget has ended. */
    checker->budget = (struct history_budget){.memory_bytes = checker->budget.memory_bytes};
    checker->stopped = false;
    checker_allow(checker, SHRINKING_WORK / 10);

    struct excerpt excerpt = make_excerpt(checker, model, suspects);

    for (size_t i = 0; i < excerpt.ops.count; i++)
        if (excerpt.ops.at[i].process != NO_OP)
            PUSH(result->witness, excerpt.ops.at[i].operation);
    result->explanation = explain(checker, model, &excerpt.ops, result->witness.count);
    free_excerpt(&excerpt);
}
