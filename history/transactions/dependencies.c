/* A list shows the order of its appends, so nearly every dependency on it is known. A register shows little:
 * that nil came first, and that a value came after the one that its writer had read. Only what is certain
 * becomes an edge. */
#include <assert.h>
#include <stdlib.h>

#include "history/transactions/inquiry.h"

struct access {
    int32_t transaction;
    int32_t version; /* the one written, or the last that was read; NO_INDEX for nil */
    const struct transaction_step *step;
};

typedef VECTOR(struct access) accesses;

/* Of committed transactions, in the order of their invocations. */
struct key_accesses {
    accesses reads, writes;
};

struct builder {
    struct inquiry *inquiry;
    const struct transactions *history;
    int32_t *position; /* per version of a list, from 1; 0 if no read has it */
    int32_t *mark;     /* per transaction, for the function at work; 0 between functions */
    accesses readers, writers;
};

static void depend(struct builder *builder, int32_t from, int32_t to, enum dependency kind, int32_t version)
{
    if (from != to)
        PUSH(builder->inquiry->graph.edges, (struct edge){from, to, kind, version});
}

static int32_t writer_of(const struct builder *builder, int32_t version)
{
    return builder->history->versions.at[version].writer;
}

/* All the readers saw one state of the key, and all the writers came after it. A reader that is among the
 * writers must go around the junction, which would lead it back to itself. Two such have lost an update. */
static bool order_readers_before_writers(struct builder *builder, int32_t key)
{
    const accesses *readers = &builder->readers, *writers = &builder->writers;
    int32_t updater = NO_INDEX, rival = NO_INDEX;

    if (!readers->count || !writers->count || builder->inquiry->isolation > SNAPSHOT_ISOLATION)
        return true;

    int32_t junction = builder->inquiry->graph.vertices++;

    for (size_t i = 0; i < writers->count; i++)
        builder->mark[writers->at[i].transaction] = true;
    for (size_t i = 0; i < readers->count; i++) {
        int32_t reader = readers->at[i].transaction;

        if (!builder->mark[reader])
            depend(builder, reader, junction, READ_WRITE, NO_INDEX);
        else if (updater == NO_INDEX)
            updater = reader;
        else if (reader != updater && rival == NO_INDEX)
            rival = reader;
    }
    for (size_t i = 0; i < writers->count; i++) {
        depend(builder, junction, writers->at[i].transaction, ONWARD, writers->at[i].version);
        if (updater != NO_INDEX)
            depend(builder, updater, writers->at[i].transaction, READ_WRITE, writers->at[i].version);
        builder->mark[writers->at[i].transaction] = false;
    }
    return rival == NO_INDEX ||
           inquiry_accuse(builder->inquiry, "lost-update", updater, rival,
                          "T%d and T%d read the same from key %.40s, and both wrote to it", updater + 1,
                          rival + 1, builder->history->keys.at[key].text);
}

/* Dirty reads may hold appends that were later undone, and those have no place in the order. */
static bool is_installed(const struct builder *builder, int32_t version)
{
    return builder->inquiry->committed[writer_of(builder, version)];
}

/* Each read must agree with the order so far, and may extend it. `order` gets the first reader of each
 * append. */
static bool order_appends(struct builder *builder, const struct access *read, accesses *order)
{
    const struct transactions *history = builder->history;
    struct arena *arena = &builder->inquiry->anomaly.arena;
    size_t length = 0;

    for (int32_t i = 0; i < read->step->count; i++) {
        int32_t version = history->mentions.at[read->step->first + i];

        if (!is_installed(builder, version))
            continue;
        if (length == order->count) {
            PUSH(*order, (struct access){read->transaction, version, read->step});
            builder->position[version] = (int32_t)order->count;
        }

        const struct access *other = &order->at[length++];

        if (other->version != version)
            return inquiry_accuse(builder->inquiry, "incompatible-order", other->transaction,
                                  read->transaction,
                                  "key %.40s was read as %s and as %s, and neither can grow into the other",
                                  history->keys.at[read->step->key].text,
                                  transaction_describe_value(history, other->step, arena),
                                  transaction_describe_value(history, read->step, arena));
    }
    return true;
}

/* The appends that no read shows came after all that some read does. */
static bool link_list(struct builder *builder, int32_t key, const struct key_accesses *all,
                      const accesses *order)
{
    builder->readers.count = builder->writers.count = 0;
    for (size_t i = 0; i < all->writes.count; i++) {
        const struct access *write = &all->writes.at[i];
        size_t position = (size_t)builder->position[write->version],
               before = position ? position - 1 : order->count;

        assert(before <= order->count);
        if (before)
            depend(builder, writer_of(builder, order->at[before - 1].version), write->transaction,
                   WRITE_WRITE, write->version);
        if (!position)
            PUSH(builder->writers, *write);
    }
    for (size_t i = 0; i < all->reads.count; i++) {
        const struct access *read = &all->reads.at[i];
        size_t length = (size_t)read->step->count;
        const struct access *missed = length < order->count ? order->at + length : NULL;

        if (missed)
            depend(builder, read->transaction, writer_of(builder, missed->version), READ_WRITE,
                   missed->version);
        else
            PUSH(builder->readers, *read);
    }
    return order_readers_before_writers(builder, key);
}

static bool study_list(struct builder *builder, int32_t key, const struct key_accesses *all)
{
    accesses order = {0};
    bool sound = true;

    for (size_t i = 0; sound && i < all->reads.count; i++)
        sound = order_appends(builder, &all->reads.at[i], &order);
    sound = sound && link_list(builder, key, all, &order);
    free(order.at);
    return sound;
}

/* The first of some accesses whose transaction began after this event. */
static size_t first_after(const struct builder *builder, const accesses *writes, int32_t event)
{
    size_t low = 0, high = writes->count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (builder->history->all.at[writes->at[middle].transaction].invoked.event > event)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Under strict serializability, a write that began after another had ended is the later. Of all such, the
 * reader is put before the one that ended first, which is the one to show that a read was stale. */
static void order_reads_before_later_writes(struct builder *builder, const struct key_accesses *all)
{
    const struct transaction *transactions = builder->history->all.at;
    struct access *earliest_from = duplicate(all->writes.at, all->writes.count, sizeof *earliest_from);

    for (size_t i = all->writes.count - 1; i--;)
        if (transactions[earliest_from[i + 1].transaction].completed.event <
            transactions[earliest_from[i].transaction].completed.event)
            earliest_from[i] = earliest_from[i + 1];
    for (size_t i = 0; i < all->reads.count; i++) {
        const struct access *read = &all->reads.at[i];
        size_t later = read->version == NO_INDEX
                           ? all->writes.count
                           : first_after(builder, &all->writes,
                                         transactions[writer_of(builder, read->version)].completed.event);

        if (later < all->writes.count)
            depend(builder, read->transaction, earliest_from[later].transaction, READ_LATER_WRITE,
                   earliest_from[later].version);
    }
    free(earliest_from);
}

static int compare_versions(const void *left, const void *right)
{
    const struct access *a = left, *b = right;

    return a->version != b->version ? a->version - b->version : a->transaction - b->transaction;
}

/* What the reader itself wrote to that key, or NULL. */
static const struct access *own_write(const struct builder *builder, const accesses *writes, int32_t reader)
{
    size_t index = first_after(builder, writes, builder->history->all.at[reader].invoked.event - 1);

    return index < writes->count && writes->at[index].transaction == reader ? &writes->at[index] : NULL;
}

static bool study_register(struct builder *builder, int32_t key, const struct key_accesses *all)
{
    if (!all->reads.count || !all->writes.count)
        return true;
    if (builder->inquiry->isolation == STRICT_SERIALIZABLE)
        order_reads_before_later_writes(builder, all);
    qsort(all->reads.at, all->reads.count, sizeof *all->reads.at, compare_versions);
    for (size_t next = 0; next < all->reads.count;) {
        int32_t version = all->reads.at[next].version;

        builder->readers.count = builder->writers.count = 0;
        for (size_t i = 0; version == NO_INDEX && i < all->writes.count; i++)
            PUSH(builder->writers, all->writes.at[i]);
        for (; next < all->reads.count && all->reads.at[next].version == version; next++) {
            const struct access *write = own_write(builder, &all->writes, all->reads.at[next].transaction);

            PUSH(builder->readers, all->reads.at[next]);
            if (write && version != NO_INDEX)
                PUSH(builder->writers, *write);
        }
        if (!order_readers_before_writers(builder, key))
            return false;
    }
    return true;
}

/* A read of the reader's own write tells nothing of others, but for the order in a list. */
static void gather(struct builder *builder, int32_t index, struct key_accesses *keys)
{
    const struct transactions *history = builder->history;
    bool lists = history->datatype == DATATYPE_LISTS;

    FOR_EACH_STEP (step, history, &history->all.at[index]) {
        struct access access = {
            index, step->count ? history->mentions.at[step->first + step->count - 1] : NO_INDEX, step};

        if (step->writes && (lists || !history->versions.at[access.version].is_overwritten))
            PUSH(keys[step->key].writes, access);
        if (step->writes || history->all.at[index].outcome != HISTORY_OK)
            continue;
        if (step->count)
            depend(builder, writer_of(builder, access.version), index, WRITE_READ, access.version);
        if (lists || !step->count || writer_of(builder, access.version) != index)
            PUSH(keys[step->key].reads, access);
    }
}

/* A junction for each event, in a chain: a transaction leads into it where it ends, and out where it begins.
 */
static void order_by_real_time(struct builder *builder)
{
    const struct transactions *history = builder->history;
    int32_t first = builder->inquiry->graph.vertices;

    builder->inquiry->graph.vertices += history->event_count;
    for (int32_t event = 1; event < history->event_count; event++)
        depend(builder, first + event - 1, first + event, ONWARD, NO_INDEX);
    for (int32_t i = 0; (size_t)i < history->all.count; i++) {
        if (builder->inquiry->committed[i])
            depend(builder, first + history->all.at[i].invoked.event, i, ONWARD, NO_INDEX);
        if (history->all.at[i].outcome == HISTORY_OK)
            depend(builder, i, first + history->all.at[i].completed.event, REAL_TIME, NO_INDEX);
    }
}

bool inquiry_find_dependencies(struct inquiry *inquiry)
{
    const struct transactions *history = inquiry->history;
    struct builder builder = {inquiry, history, allocate(history->versions.count + 1, sizeof(int32_t)),
                              allocate(history->all.count + 1, sizeof(int32_t))};
    struct key_accesses *keys = allocate(history->keys.count + 1, sizeof *keys);
    bool sound = true;

    inquiry->graph.transactions = inquiry->graph.vertices = (int32_t)history->all.count;
    for (int32_t i = 0; (size_t)i < history->all.count; i++)
        if (inquiry->committed[i])
            gather(&builder, i, keys);
    for (int32_t key = 0; (size_t)key < history->keys.count; key++) {
        sound = sound && (history->datatype == DATATYPE_LISTS ? study_list : study_register)(&builder, key,
                                                                                             &keys[key]);
        free(keys[key].reads.at);
        free(keys[key].writes.at);
    }
    if (inquiry->isolation == STRICT_SERIALIZABLE)
        order_by_real_time(&builder);
    free(keys);
    free(builder.position);
    free(builder.mark);
    free(builder.readers.at);
    free(builder.writers.at);
    return sound;
}
