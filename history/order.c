/* The search for one legal order of all operations, after Wing and Gong, with Lowe's memory of the
 * configurations that led nowhere. It serves two models, which differ in what may come next: in real time, an
 * op that was invoked before every unplaced one returned; otherwise, the next op of any process. */
#include <stdlib.h>

#include "base/numbers.h"
#include "history/checker.h"

enum { FIRST_DEAD_ENDS = 256, WORK_OF_A_STEP = 8 };

/* Stands for a configuration: the set of placed ops, and what each key holds. */
struct fingerprint {
    uint64_t low, high;
};

struct place {
    int32_t next, previous;          /* in the ring */
    int32_t follower, next_follower; /* the ops that wait for this one, in its process's order */
    int32_t predecessor;
    int32_t next_reader; /* of the same content */
    bool placed, needed;
};

struct move {
    int32_t op, overwritten;
    size_t first_choice; /* of those that were left untried beside it */
};

struct search {
    struct checker *checker;
    const struct op *ops;
    bool real_time;
    /* A ring of unplaced ops: in real time all, by invocation; otherwise those that wait for nothing. */
    struct place *places;
    int32_t ring;     /* the place that is its head */
    int32_t unplaced; /* ops that are not optional */
    int32_t debts;    /* contents that have been written, and that an unplaced op may observe */
    int32_t stuck;
    struct fingerprint fingerprint;
    VECTOR(struct move) moves;
    VECTOR(int64_t) choices; /* an op's rank above its index; the next to try is last */
    index_list needs;        /* the queue of is_deadlocked() */
    struct fingerprint *dead_ends;
    size_t dead_end_count, dead_end_slots;
};

static void toggle(struct fingerprint *fingerprint, int32_t a, int32_t b)
{
    struct random random = {(uint64_t)(uint32_t)a << 32 | (uint32_t)b};

    fingerprint->low ^= random_next(&random);
    fingerprint->high ^= random_next(&random);
}

static const struct op *last_placed(const struct search *search)
{
    return search->moves.count ? &search->ops[search->moves.at[search->moves.count - 1].op] : NULL;
}

/* An optional op can always wait until just before the op that makes use of it. So if one was placed last,
 * it is owed such a use. */
static const struct op *awaiting_use(const struct search *search)
{
    const struct op *last = last_placed(search);

    return last && op_is_optional(last) ? last : NULL;
}

static struct fingerprint configuration(const struct search *search)
{
    struct fingerprint fingerprint = search->fingerprint;
    const struct op *optional = awaiting_use(search);

    if (optional)
        toggle(&fingerprint, -2, optional->key);
    fingerprint.high |= 1; /* zero marks an empty slot */
    return fingerprint;
}

static struct fingerprint *dead_end_slot(const struct search *search, struct fingerprint fingerprint)
{
    for (size_t at = fingerprint.low;; at++) {
        struct fingerprint *slot = &search->dead_ends[at & (search->dead_end_slots - 1)];

        if (!slot->high || (slot->high == fingerprint.high && slot->low == fingerprint.low))
            return slot;
    }
}

static bool can_hold(const struct search *search, size_t dead_end_slots)
{
    return checker_can_hold(search->checker, dead_end_slots * sizeof *search->dead_ends +
                                                 search->choices.capacity * sizeof *search->choices.at);
}

static void remember_dead_end(struct search *search)
{
    struct fingerprint fingerprint = configuration(search), *slot = dead_end_slot(search, fingerprint);
    struct fingerprint *old = search->dead_ends;
    size_t old_slots = search->dead_end_slots;

    if (search->checker->out_of_memory || slot->high)
        return;
    *slot = fingerprint;
    if (4 * ++search->dead_end_count < 3 * old_slots || !can_hold(search, 3 * old_slots))
        return;
    search->dead_end_slots *= 2;
    search->dead_ends = allocate(search->dead_end_slots, sizeof *old);
    for (size_t i = 0; i < old_slots; i++)
        if (old[i].high)
            *dead_end_slot(search, old[i]) = old[i];
    free(old);
}

static void link_last(struct search *search, int32_t op)
{
    struct place *places = search->places;

    places[op].next = search->ring;
    places[op].previous = places[search->ring].previous;
    places[places[op].previous].next = places[search->ring].previous = op;
}

static void unlink_op(struct place *places, int32_t op)
{
    places[places[op].previous].next = places[op].next;
    places[places[op].next].previous = places[op].previous;
}

static bool is_debt(const struct content *content)
{
    return content->written && (content->readers || content->optional_readers);
}

/* `change` is 1 as an op becomes unplaced, and -1 as it is placed. */
static void count_op(struct search *search, const struct op *op, int32_t change, int32_t written)
{
    struct content *needed = &search->checker->contents.at[op->needs];
    struct content *left = &search->checker->contents.at[op->leaves];

    search->unplaced += op_is_optional(op) ? 0 : change;
    if (op_observes(op)) {
        search->debts -= is_debt(needed);
        *(op_is_optional(op) ? &needed->optional_readers : &needed->readers) += change;
        search->debts += is_debt(needed);
    }
    if (op_overwrites(op)) {
        search->debts -= is_debt(left);
        left->writers += change;
        left->written += written;
        search->debts += is_debt(left);
    }
}

static void store(struct search *search, int32_t key, int32_t content)
{
    int32_t *current = &search->checker->keys[key].current;

    if (*current == content)
        return;
    toggle(&search->fingerprint, key, *current);
    toggle(&search->fingerprint, key, content);
    *current = content;
}

static void place(struct search *search, int32_t index, size_t first_choice)
{
    const struct op *op = &search->ops[index];
    int32_t current = search->checker->keys[op->key].current;

    PUSH(search->moves, (struct move){index, current, first_choice});
    store(search, op->key, content_after(search->checker, current, op));
    toggle(&search->fingerprint, -1, index);
    count_op(search, op, -1, 1);
    unlink_op(search->places, index);
    search->places[index].placed = true;
    for (int32_t at = search->places[index].follower; at != NO_OP; at = search->places[at].next_follower)
        link_last(search, at);
}

static size_t take_back(struct search *search)
{
    struct move move = search->moves.at[--search->moves.count];
    struct place *places = search->places, *own = &places[move.op];

    for (int32_t at = own->follower; at != NO_OP; at = places[at].next_follower)
        unlink_op(places, at);
    places[own->previous].next = places[own->next].previous = move.op;
    own->placed = false;
    count_op(search, &search->ops[move.op], 1, -1);
    toggle(&search->fingerprint, -1, move.op);
    store(search, search->ops[move.op].key, move.overwritten);
    return move.first_choice;
}

/* Optional ops that do the same are interchangeable, once all of them may be placed. */
static bool has_twin(const struct search *search, const struct op *op, int32_t after, size_t first_choice)
{
    int32_t current = search->checker->keys[op->key].current;

    search->checker->work += (int64_t)(search->choices.count - first_choice);
    for (size_t i = first_choice; i < search->choices.count; i++) {
        const struct op *other = &search->ops[(int32_t)search->choices.at[i]];

        if (op_is_optional(other) && other->function == op->function && other->key == op->key &&
            content_after(search->checker, current, other) == after)
            return true;
    }
    return false;
}

/* For an op that is not a read. */
static bool is_worth_trying(const struct search *search, const struct op *op, size_t first_choice)
{
    const struct key *key = &search->checker->keys[op->key];
    const struct content *contents = search->checker->contents.at, *held = &contents[key->current];
    const struct op *optional = awaiting_use(search);

    if ((op->function == HISTORY_CAS && op->needs != key->current) ||
        (optional && (op->key != optional->key || op->function == HISTORY_WRITE)))
        return false;

    int32_t after = content_after(search->checker, key->current, op);
    int32_t other_readers = held->readers - (op->function == HISTORY_CAS && !op_is_optional(op));

    /* It would destroy a value that is still to be read, and that nothing can bring back. */
    if (!key->appended && after != key->current && other_readers && !held->writers)
        return false;
    if (!op_is_optional(op))
        return true;
    return after != key->current && after != UNSEEN &&
           (key->appended || contents[after].readers || contents[after].optional_readers) &&
           !has_twin(search, op, after, first_choice);
}

/* Appends only lengthen a value, so the next one to be observed must grow from what the key holds now, or
 * from what some write can still put there. */
static bool can_grow_into_next_read(const struct search *search)
{
    const struct place *places = search->places;
    struct checker *checker = search->checker;
    int32_t reader = places[search->ring].next;

    for (; reader != search->ring &&
           (!op_observes(&search->ops[reader]) || op_is_optional(&search->ops[reader]));
         checker->work++)
        reader = places[reader].next;
    if (reader == search->ring)
        return true;

    const struct op *read = &search->ops[reader];

    for (int32_t at = places[search->ring].next;
         at != search->ring && search->ops[at].invoked < read->returned;
         at = places[at].next, checker->work++)
        if (op_overwrites(&search->ops[at]) &&
            content_is_prefix(checker, search->ops[at].leaves, read->needs))
            return true;
    return content_is_prefix(checker, checker->keys[read->key].current, read->needs);
}

static void need(struct search *search, int32_t op)
{
    if (op == NO_OP || search->places[op].placed || search->places[op].needed)
        return;
    search->places[op].needed = true;
    PUSH(search->needs, op);
}

/* The reads that must come before the key's next write. */
static void need_readers(struct search *search, const struct key *key)
{
    const struct content *held = &search->checker->contents.at[key->current];

    if (key->appended || held->writers || !held->readers)
        return;
    for (int32_t at = held->first_reader; at != NO_OP;
         at = search->places[at].next_reader, search->checker->work++)
        need(search, at);
}

/* Does some read of what was just written have to wait for another write to that key? The other processes
 * could go on in very many ways before they too came to a halt. */
static bool is_deadlocked(struct search *search, const struct op *write)
{
    struct checker *checker = search->checker;
    bool deadlocked = false;

    need_readers(search, &checker->keys[write->key]);
    for (size_t i = 0; i < search->needs.count && !deadlocked; i++, checker->work++) {
        const struct op *op = &search->ops[search->needs.at[i]];
        const struct key *key = &checker->keys[op->key];

        need(search, search->places[search->needs.at[i]].predecessor);
        if (op->function == HISTORY_WRITE) {
            deadlocked = op->key == write->key;
            need_readers(search, key);
        } else if (op_observes(op) && !key->appended && op->needs != key->current) {
            need(search, checker->contents.at[op->needs].only_writer);
        }
    }
    while (search->needs.count)
        search->places[search->needs.at[--search->needs.count]].needed = false;
    return deadlocked;
}

static bool is_doomed(struct search *search)
{
    const struct op *last = last_placed(search);

    if (search->real_time)
        return search->checker->keys[search->ops->key].appended && !can_grow_into_next_read(search);
    return last && op_overwrites(last) && is_deadlocked(search, last);
}

static int compare_descending(const void *left, const void *right)
{
    return compare_int64(right, left);
}

/* The lowest is tried first: in real time the most urgent, and otherwise what probably took effect first. */
static int64_t rank_of(const struct search *search, const struct op *op)
{
    return search->real_time || op_is_optional(op) ? op->returned : (op->invoked + op->returned) / 2;
}

/* Adds the ops that may come next to the choices. */
static void offer_choices(struct search *search)
{
    struct checker *checker = search->checker;
    size_t first_choice = search->choices.count;
    int32_t deadline = HISTORY_NEVER, oldest = search->ring;

    for (int32_t at = search->places[search->ring].next;
         at != search->ring && search->ops[at].invoked < deadline;
         at = search->places[at].next, checker->work++) {
        const struct op *op = &search->ops[at];

        if (search->real_time)
            deadline = (int32_t)least(deadline, op->returned);
        if (!op_is_optional(op))
            oldest = (int32_t)least(oldest, at);
        if (op->function == HISTORY_READ && op->needs == checker->keys[op->key].current) {
            /* A read changes nothing, so nothing is gained by putting it off. */
            search->choices.count = first_choice;
            PUSH(search->choices, at);
            return;
        }
        if (op->function != HISTORY_READ && is_worth_trying(search, op, first_choice))
            PUSH(search->choices, rank_of(search, op) << 32 | at);
    }
    search->stuck = (int32_t)most(search->stuck, oldest);
    if (search->choices.count > first_choice + 1)
        qsort(search->choices.at + first_choice, search->choices.count - first_choice, sizeof(int64_t),
              compare_descending);
}

static enum history_verdict explore(struct search *search)
{
    while (search->unplaced) {
        if (!checker_spend(search->checker, WORK_OF_A_STEP) || !can_hold(search, search->dead_end_slots))
            return HISTORY_UNDECIDED;
        /* The rest makes no use of what has been placed, so no other beginning could serve it better. */
        if (!search->debts && !awaiting_use(search))
            search->moves.count = search->choices.count = 0;

        size_t first_choice = search->choices.count;

        if (!dead_end_slot(search, configuration(search))->high && !is_doomed(search))
            offer_choices(search);
        while (search->choices.count == first_choice) {
            if (!search->moves.count)
                return HISTORY_VIOLATED;
            remember_dead_end(search);
            first_choice = take_back(search);
        }
        place(search, (int32_t)search->choices.at[--search->choices.count], first_choice);
    }
    return HISTORY_HOLDS;
}

static void reset_counts(struct content *content, bool written)
{
    content->readers = content->optional_readers = content->writers = 0;
    content->written = written;
    content->first_reader = content->only_writer = NO_OP;
}

static void count_ops(struct search *search)
{
    struct checker *checker = search->checker;

    for (int32_t i = 0; i < search->ring; i++) {
        const struct op *op = &search->ops[i];
        struct key *key = &checker->keys[op->key];

        reset_counts(&checker->contents.at[op->needs], false);
        reset_counts(&checker->contents.at[op->leaves], false);
        reset_counts(&checker->contents.at[key->initial], true);
        key->current = key->initial;
        /* Counts of whole values cannot tell when the parts of one have all been used. */
        search->debts |= key->appended;
    }
    for (int32_t i = 0; i < search->ring; i++) {
        const struct op *op = &search->ops[i];
        struct content *needed = &checker->contents.at[op->needs], *left = &checker->contents.at[op->leaves];

        count_op(search, op, 1, 0);
        if (op_overwrites(op))
            left->only_writer = left->writers == 1 ? i : NO_OP;
        if (op->function == HISTORY_READ) {
            search->places[i].next_reader = needed->first_reader;
            needed->first_reader = i;
        }
    }
}

static void link_ops(struct search *search, const op_list *ops)
{
    int32_t *predecessors = search->real_time ? NULL : checker_predecessors(search->checker, ops);
    struct place *places = search->places;

    places[search->ring].next = places[search->ring].previous = search->ring;
    for (int32_t i = 0; i < search->ring; i++) {
        const struct op *op = &ops->at[i];

        places[i].follower = NO_OP;
        places[i].predecessor = predecessors ? predecessors[i] : NO_OP;
        if (op_is_optional(op) && op_overwrites(op) && op->leaves == UNSEEN)
            continue;
        if (places[i].predecessor == NO_OP) {
            link_last(search, i);
        } else {
            places[i].next_follower = places[places[i].predecessor].follower;
            places[places[i].predecessor].follower = i;
        }
    }
    free(predecessors);
}

struct finding find_order(struct checker *checker, const op_list *ops, bool real_time)
{
    struct search search = {
        .checker = checker,
        .ops = ops->at,
        .real_time = real_time,
        .places = allocate(ops->count + 1, sizeof *search.places),
        .ring = (int32_t)ops->count,
        .dead_ends = allocate(FIRST_DEAD_ENDS, sizeof *search.dead_ends),
        .dead_end_slots = FIRST_DEAD_ENDS,
    };

    count_ops(&search);
    link_ops(&search, ops);

    enum history_verdict verdict = explore(&search);

    free(search.places);
    free(search.moves.at);
    free(search.choices.at);
    free(search.needs.at);
    free(search.dead_ends);
    return (struct finding){verdict, (size_t)search.stuck};
}
