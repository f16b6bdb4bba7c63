#include "engine/checks/witnesses.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/values/value_json.h"
#include "engine/world/flight.h"

enum { MOST_WITNESSES = 32 };

struct offer {
    struct witness witness;
    const char *name;
    bool is_implied; /* by asynet_name() */
    struct offer *older;
};

const char *witness_offer(struct asynet_run *run, struct witness witness, const char *name)
{
    struct offer *offer = arena_allocate(&run->scratch, 1, sizeof *offer);

    *offer = (struct offer){witness, arena_format(&run->scratch, "%s", name), .older = run->offers};
    run->offers = offer;
    return offer->name;
}

void witness_offer_node(struct asynet_run *run, asynet_id id, const char *name)
{
    struct offer *offer = arena_allocate(&run->scratch, 1, sizeof *offer);

    *offer = (struct offer){{id}, name, .is_implied = true, .older = run->offers};
    run->offers = offer;
}

const char *witness_offer_mishap(struct asynet_run *run, const struct mishap *mishap)
{
    const struct setup *setup = run->world.setup;
    const char *from = NAME_OF(&setup->topology, mishap->from), *to = NAME_OF(&setup->topology, mishap->to);

    if (mishap->kind == MISHAP_CRASH)
        return witness_offer(
            run,
            (struct witness){mishap->to, .step = mishap->is_in_step ? mishap->step : 0, .is_crash = true},
            arena_format(&run->scratch, "node %s crashed", to));
    return witness_offer(
        run, (struct witness){mishap->message ? ASYNET_NO_NODE : mishap->to, .message = mishap->message},
        arena_format(&run->scratch, "%s from %s to %s",
                     mishap->message ? setup->messages[mishap->type].name : "a message", from, to));
}

const char *asynet_witness_step(struct asynet_run *run, asynet_id id, int64_t step, const char *name)
{
    return witness_offer(
        run,
        (struct witness){id >= 0 && id < run->world.setup->topology.node_count ? id : ASYNET_NO_NODE,
                         .step = step > 0 && step <= run->world.step.number ? step : 0},
        name);
}

const char *asynet_witness_message(struct asynet_run *run, int64_t number, const char *name)
{
    return witness_offer(
        run,
        (struct witness){ASYNET_NO_NODE,
                         .message = number > 0 && number <= run->world.message_count ? number : 0},
        name);
}

/* The id of the algorithm's first message to this node, from this step, that has not arrived; or 0. */
static int64_t find_missing(const struct world *world, int64_t step, asynet_id to)
{
    const struct topology *topology = &world->setup->topology;

    for (const struct mishap *mishap = world->mishaps.at;
         mishap && mishap < world->mishaps.at + world->mishaps.count; mishap++)
        if ((mishap->kind == MISHAP_LOSS || mishap->kind == MISHAP_CUT_OFF) && !mishap->is_mended &&
            mishap->step == step && mishap->to == to && mishap->type < world->setup->own_messages)
            return mishap->message;
    for (int32_t arc = topology->first_arc[to]; arc < topology->first_arc[to + 1]; arc++)
        for (const struct message *message = world->oldest[topology->reverse[arc]]; message;
             message = world_next_in_flight(world, message))
            if (world_recall_step(world, message->sent_step) == step &&
                message->view.type < world->setup->own_messages)
                return message->id;
    return 0;
}

const char *asynet_witness_missing(struct asynet_run *run, int64_t step, asynet_id to, const char *name)
{
    int64_t id =
        to >= 0 && to < run->world.setup->topology.node_count ? find_missing(&run->world, step, to) : 0;

    return witness_offer(run, (struct witness){ASYNET_NO_NODE, .message = id, .step = id ? step : 0}, name);
}

const char *asynet_witness_mishap(struct asynet_run *run, asynet_id from)
{
    const struct world *world = &run->world;

    for (size_t i = 0; i < world->mishaps.count; i++) {
        const struct mishap *mishap = &world->mishaps.at[i];

        if ((mishap->kind == MISHAP_LOSS || mishap->kind == MISHAP_CUT_OFF ||
             mishap->kind == MISHAP_DUPLICATE) &&
            !mishap->is_mended && mishap->from == from && mishap->type < world->setup->own_messages)
            return arena_format(&run->scratch, "%s %s", witness_offer_mishap(run, mishap), mishap->what);
    }
    return NULL;
}

void asynet_bookmark(struct asynet_run *run, const char *label)
{
    PUSH(run->bookmarks, (struct bookmark){label, run->world.step.number, run->world.step.node});
}

int64_t asynet_bookmarked(const struct asynet_run *run, asynet_id id, const char *label)
{
    for (size_t i = run->bookmarks.count; i--;)
        if (run->bookmarks.at[i].node == id && strcmp(run->bookmarks.at[i].label, label) == 0)
            return run->bookmarks.at[i].step;
    return 0;
}

/* As a word of its own: "node 1" is not in "node 12", nor "1" in "1.5 ms". */
static const char *find_word(const char *words, const char *word)
{
    for (const char *at = words; (at = strstr(at, word)); at++) {
        const char *after = at + strlen(word);

        if ((at == words || strchr(" (\"", at[-1])) && strchr(" ,;:)'\"", after[*after == '.']))
            return at;
    }
    return NULL;
}

static bool points_somewhere(struct witness witness)
{
    return witness.node != ASYNET_NO_NODE || witness.message || witness.step;
}

/* Keeps them in the order of their names. A node needs no witness to itself beside one of its steps. */
static void add_witness(struct verdict *verdict, struct witness witness)
{
    size_t place = verdict->witnesses.count;

    for (size_t i = 0; i < verdict->witnesses.count; i++) {
        struct witness other = verdict->witnesses.at[i];

        if (other.node == witness.node && other.message == witness.message &&
            (other.step == witness.step || !witness.step) && !witness.is_crash)
            return;
    }
    PUSH(verdict->witnesses, witness);
    for (; place && verdict->witnesses.at[place - 1].name_at > witness.name_at; place--)
        verdict->witnesses.at[place] = verdict->witnesses.at[place - 1];
    verdict->witnesses.at[place] = witness;
}

static void accept(struct verdict *verdict, struct witness witness, const char *found, const char *name)
{
    if (!found || !*name || !points_somewhere(witness) || verdict->witnesses.count == MOST_WITNESSES)
        return;
    witness.name_at = (size_t)(found - verdict->detail);
    witness.name_length = strlen(name);
    add_witness(verdict, witness);
}

/* A bare name such as "1" may also be a value, so it counts only where the check has chosen no witness. */
static void gather(struct asynet_run *run, struct verdict *verdict, const char *words)
{
    free(verdict->detail);
    verdict->detail = format_text("%s", words);
    verdict->outcome = VIOLATED;
    verdict->witnesses.count = 0;
    for (const struct offer *offer = run->offers; offer; offer = offer->older)
        if (!offer->is_implied)
            accept(verdict, offer->witness, strstr(verdict->detail, offer->name), offer->name);

    bool has_chosen = verdict->witnesses.count;

    for (const struct offer *offer = run->offers; offer; offer = offer->older) {
        if (!offer->is_implied)
            continue;

        const char *name = arena_format(&run->scratch, "node %s", offer->name);

        if (!has_chosen && !find_word(verdict->detail, name))
            name = offer->name;
        accept(verdict, offer->witness, find_word(verdict->detail, name), name);
    }
}

/* Ends the detail with a remark in brackets, of which the newest offer's name is a part. */
static void remark_on_offer(struct asynet_run *run, struct verdict *verdict, const char *remark)
{
    size_t length = strlen(verdict->detail);
    char *detail = format_text("%s (%s)", verdict->detail, remark);

    free(verdict->detail);
    verdict->detail = detail;
    accept(verdict, run->offers->witness, strstr(detail + length, run->offers->name), run->offers->name);
}

/* `before` is what leads up to "step 7". A node that the words name is given its own step. */
static void point_to_step(struct asynet_run *run, struct verdict *verdict, asynet_id node, int64_t step,
                          const char *before)
{
    for (size_t i = 0; i < verdict->witnesses.count; i++) {
        struct witness *witness = &verdict->witnesses.at[i];

        if (step && witness->node == node && !witness->step && !witness->message)
            witness->step = step;
    }
    verdict->step = step;
    remark_on_offer(
        run, verdict,
        arena_format(&run->scratch, "%s%s", before,
                     witness_offer(run, (struct witness){step ? node : ASYNET_NO_NODE, .step = step},
                                   arena_format(&run->scratch, "step %" PRId64, step))));
}

static void point_to_mishap(struct asynet_run *run, struct verdict *verdict, const struct mishap *mishap)
{
    const char *name = witness_offer_mishap(run, mishap);

    verdict->step = mishap->step;
    remark_on_offer(run, verdict,
                    arena_format(&run->scratch, "at the end; %s%s%s, %s step %" PRId64, name,
                                 *mishap->what ? " " : "", mishap->what,
                                 mishap->kind != MISHAP_CRASH || mishap->is_in_step ? "in"
                                 : mishap->step                                     ? "after"
                                                                                    : "before",
                                 most(mishap->step, 1)));
}

static bool spoils_the_cut(const struct world *world, const struct mishap *mishap)
{
    return mishap->kind == MISHAP_BROKEN_CUT ||
           ((mishap->kind == MISHAP_LOSS || mishap->kind == MISHAP_DUPLICATE) &&
            mishap->type < world->setup->own_messages && mishap->colour < world->snapshots);
}

/* How well a mishap explains what is amiss with a node, or with no node in particular. A message that came
 * twice or out of turn did come, so it explains less than one that did not. */
static int relevance(const struct world *world, const struct mishap *mishap, asynet_id node)
{
    bool is_gone = mishap->kind != MISHAP_DUPLICATE && mishap->kind != MISHAP_OVERTAKING;

    if (node == ASYNET_NO_NODE && spoils_the_cut(world, mishap))
        return 5;
    if (mishap->kind == MISHAP_CRASH)
        return mishap->to == node ? 5 : 3;
    if (is_gone)
        return mishap->to == node ? 4 : 2;
    return mishap->to == node;
}

/* The earliest of the most relevant, or NULL. */
static const struct mishap *find_cause(const struct world *world, asynet_id node)
{
    const struct mishap *best = NULL;

    for (size_t i = 0; i < world->mishaps.count; i++) {
        const struct mishap *mishap = &world->mishaps.at[i];
        int lead = best ? relevance(world, mishap, node) - relevance(world, best, node) : 1;

        if (!mishap->is_mended && (lead > 0 || (lead == 0 && mishap->step < best->step)))
            best = mishap;
    }
    return best;
}

static void explain_the_end(struct asynet_run *run, struct verdict *verdict)
{
    const struct world *world = &run->world;
    asynet_id node = ASYNET_NO_NODE;
    struct witness latest = {ASYNET_NO_NODE};

    for (size_t i = 0; i < verdict->witnesses.count; i++) {
        if (node == ASYNET_NO_NODE)
            node = verdict->witnesses.at[i].node;
        if (verdict->witnesses.at[i].step > latest.step)
            latest = verdict->witnesses.at[i];
    }

    const struct mishap *cause = latest.step ? NULL : find_cause(world, node);

    if (latest.step)
        point_to_step(run, verdict, latest.node, latest.step, "at the end, since ");
    else if (cause)
        point_to_mishap(run, verdict, cause);
    else if (node != ASYNET_NO_NODE && world_node(world, node)->started)
        point_to_step(run, verdict, node, world_recall_step(world, world_node(world, node)->latest_step),
                      arena_format(&run->scratch, "at the end; node %s last acted in ",
                                   NAME_OF(&world->setup->topology, node)));
    else
        point_to_step(run, verdict, world->step.node, world->step.number, "at the end, ");
}

void witnesses_explain(struct asynet_run *run, struct verdict *verdict, const char *words)
{
    gather(run, verdict, words);
    verdict->noticed_step = run->world.step.number;
    if (run->ended)
        explain_the_end(run, verdict);
    else
        point_to_step(run, verdict, run->world.step.node, run->world.step.number, "");
}

void witnesses_attach(struct asynet_run *run, struct verdict *verdict, const char *words, int64_t step)
{
    gather(run, verdict, words);
    verdict->step = verdict->noticed_step = step;
}

json_t *witnesses_describe(const struct asynet_run *run, const struct verdict *verdict)
{
    json_t *list = json_array();

    for (size_t i = 0; i < verdict->witnesses.count; i++) {
        struct witness witness = verdict->witnesses.at[i];
        char *name = format_text("%.*s", (int)witness.name_length, verdict->detail + witness.name_at);

        json_array_append_new(
            list, json_pack("{so* so* so* so* so}", "node",
                            witness.node == ASYNET_NO_NODE
                                ? NULL
                                : node_to_json(&run->world.setup->topology, witness.node),
                            "message", witness.message ? json_integer(witness.message) : NULL, "step",
                            witness.step && !witness.message ? json_integer(witness.step) : NULL, "crash",
                            witness.is_crash ? json_true() : NULL, "name", text_to_json(name)));
        free(name);
    }
    return list;
}
