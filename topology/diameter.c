/* After Takes and Kosters: each search bounds every node's eccentricity, and only the nodes that might still
 * beat the best are searched from. Where that leaves many, they are searched from a batch at a time, with a
 * bit for each. */
#include "topology/diameter.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

enum {
    BATCH_WORDS = 4,
    BATCH = 64 * BATCH_WORDS,
    SEARCHES_BEFORE_BATCHES = 16,
    BATCHED_DIAMETER_LIMIT = 200, /* a batch passes over the whole graph once for each hop */
    BATCHED_NODE_LIMIT = 2000000, /* it takes 64 bytes a node, and a larger graph would not finish anyway */
};

struct survey {
    const struct topology *topology;
    enum direction direction;
    int32_t *low, *high; /* bounds on each node's eccentricity; 0 outside the component */
    int32_t longest;     /* of the eccentricities found */
    int64_t searches;
};

struct sources {
    uint64_t words[BATCH_WORDS];
};

static int32_t largest(const int32_t *numbers, int32_t count)
{
    int32_t found = 0;

    for (int32_t i = 0; i < count; i++)
        found = (int32_t)most(found, numbers[i]);
    return found;
}

static bool is_symmetric(const struct survey *survey)
{
    return survey->direction == EITHER_WAY || !survey->topology->directed;
}

/* Whether a path can go from the arc's head to its tail. */
static bool leads_back(const struct survey *survey, int32_t arc)
{
    return is_symmetric(survey) || survey->topology->usable[survey->topology->reverse[arc]];
}

static void search_from(struct survey *survey, int32_t source)
{
    int32_t count = survey->topology->node_count;
    int32_t *from = graph_hops(survey->topology, source, survey->direction);
    int32_t *to = is_symmetric(survey) ? from : graph_hops(survey->topology, source, BACKWARD);
    int32_t eccentricity = largest(from, count);

    for (int32_t node = 0; node < count; node++) {
        if (to[node] < 0)
            continue;
        survey->high[node] =
            (int32_t)least(survey->searches ? survey->high[node] : count, to[node] + eccentricity);
        survey->low[node] = (int32_t)most(survey->low[node], most(to[node], eccentricity - from[node]));
    }
    survey->longest = (int32_t)most(survey->longest, eccentricity);
    survey->searches++;
    if (to != from)
        free(to);
    free(from);
}

/* The most promising and the most central take turns. -1 once no node can beat the longest. */
static int32_t next_source(const struct survey *survey)
{
    const int32_t *low = survey->low, *high = survey->high;
    int32_t source = -1;

    for (int32_t node = 0; node < survey->topology->node_count; node++)
        if (high[node] > survey->longest &&
            (source < 0 || (survey->searches % 2 ? high[node] > high[source] : low[node] < low[source])))
            source = node;
    return source;
}

/* From the sources that have reached each node, those that have after one more hop. Returns the ones that got
 * any further. */
static struct sources take_hop(const struct survey *survey, const struct sources *before,
                               struct sources *after)
{
    const struct topology *topology = survey->topology;
    struct sources moved = {0};

    for (int32_t node = 0; node < topology->node_count; node++) {
        struct sources reached = before[node];

        for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++)
            if (leads_back(survey, arc))
                for (int word = 0; word < BATCH_WORDS; word++)
                    reached.words[word] |= before[topology->head[arc]].words[word];
        for (int word = 0; word < BATCH_WORDS; word++)
            moved.words[word] |= reached.words[word] & ~before[node].words[word];
        after[node] = reached;
    }
    return moved;
}

/* It also bounds those of the neighbours. */
static void learn_eccentricity(struct survey *survey, int32_t node, int32_t eccentricity)
{
    const struct topology *topology = survey->topology;

    survey->low[node] = survey->high[node] = eccentricity;
    survey->longest = (int32_t)most(survey->longest, eccentricity);
    for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++)
        if (leads_back(survey, arc))
            survey->high[topology->head[arc]] =
                (int32_t)least(survey->high[topology->head[arc]], eccentricity + 1);
}

/* A batch that the deadline cuts short teaches nothing. */
static void search_batch(struct survey *survey, int64_t deadline_us)
{
    size_t nodes = (size_t)survey->topology->node_count;
    struct sources *reached[2] = {allocate(nodes, sizeof **reached), allocate(nodes, sizeof **reached)};
    int32_t sources[BATCH], eccentricities[BATCH] = {0}, count = 0;
    bool has_moved = true;

    for (int32_t node = 0; (size_t)node < nodes && count < BATCH; node++)
        if (survey->high[node] > survey->longest) {
            reached[0][node].words[count / 64] = 1ULL << count % 64;
            sources[count++] = node;
        }
    for (int32_t hops = 0; has_moved && monotonic_us() < deadline_us; hops++) {
        struct sources moved = take_hop(survey, reached[hops % 2], reached[(hops + 1) % 2]);

        has_moved = false;
        for (int32_t i = 0; i < count; i++)
            if (moved.words[i / 64] >> i % 64 & 1) {
                eccentricities[i] = hops + 1;
                has_moved = true;
            }
    }
    for (int32_t i = 0; !has_moved && i < count; i++)
        learn_eccentricity(survey, sources[i], eccentricities[i]);
    free(reached[0]);
    free(reached[1]);
}

static struct survey survey_begin(const struct topology *topology, int32_t member, enum direction direction)
{
    size_t nodes = (size_t)topology->node_count;
    struct survey survey = {topology, direction, allocate(nodes, sizeof *survey.low),
                            allocate(nodes, sizeof *survey.high)};

    search_from(&survey, member);
    return survey;
}

static struct diameter survey_end(struct survey *survey)
{
    int32_t highest = largest(survey->high, survey->topology->node_count);

    free(survey->low);
    free(survey->high);
    return (struct diameter){survey->longest, (int32_t)most(survey->longest, highest)};
}

struct diameter diameter_find(const struct topology *topology, int32_t member, enum direction direction,
                              int64_t deadline_us)
{
    if (topology->known_diameter)
        return (struct diameter){topology->known_diameter, topology->known_diameter};

    struct survey survey = survey_begin(topology, member, direction);

    for (int32_t source; monotonic_us() < deadline_us && (source = next_source(&survey)) >= 0;) {
        search_from(&survey, source);
        if (survey.searches >= SEARCHES_BEFORE_BATCHES && survey.longest <= BATCHED_DIAMETER_LIMIT &&
            topology->node_count <= BATCHED_NODE_LIMIT)
            search_batch(&survey, deadline_us);
    }
    return survey_end(&survey);
}

int32_t diameter_bound(const struct topology *topology)
{
    enum { LEAST_SEARCHES = 16, STEPS = 100000000 };

    if (topology->known_diameter)
        return topology->known_diameter;

    int64_t searches =
        LEAST_SEARCHES + STEPS / ((int64_t)topology->node_count + topology_arc_count(topology));

    /* No node is searched from twice. */
    if (searches >= topology->node_count)
        return diameter_find(topology, 0, FORWARD, NEVER).most;

    struct survey survey = survey_begin(topology, 0, FORWARD);

    for (int32_t source; survey.searches < searches && (source = next_source(&survey)) >= 0;)
        search_from(&survey, source);
    return survey_end(&survey).most;
}
