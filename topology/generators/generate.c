#include "topology/generators/generate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "topology/generators/random_graphs.h"

static void add_link(struct topology *topology, int64_t a, int64_t b)
{
    PUSH(topology->links, (struct link){(int32_t)a, (int32_t)b});
}

static void make_tree(struct topology *topology, const struct recipe *recipe)
{
    topology->layout = LAYOUT_TREE;
    for (int64_t node = 1; node < recipe->n; node++)
        add_link(topology, (node - 1) / recipe->k, node);
}

static void make_line(struct topology *topology, const struct recipe *recipe)
{
    make_tree(topology, &(struct recipe){.n = recipe->n, .k = 1});
    topology->layout = LAYOUT_GRID;
    topology->columns = (int32_t)recipe->n;
}

static void make_star(struct topology *topology, const struct recipe *recipe)
{
    make_tree(topology, &(struct recipe){.n = recipe->n, .k = recipe->n});
    topology->layout = LAYOUT_FREE;
}

static void make_ring(struct topology *topology, const struct recipe *recipe)
{
    make_line(topology, recipe);
    if (recipe->n > (topology->directed ? 1 : 2))
        add_link(topology, topology->directed ? recipe->n - 1 : 0, topology->directed ? 0 : recipe->n - 1);
    topology->layout = LAYOUT_CIRCLE;
    topology->known_diameter = topology->directed ? 0 : (int32_t)(recipe->n / 2);
}

static void make_complete(struct topology *topology, const struct recipe *recipe)
{
    topology->layout = LAYOUT_CIRCLE;
    topology->known_diameter = recipe->n > 1;
    for (int64_t a = 0; a < recipe->n; a++)
        for (int64_t b = a + 1; b < recipe->n; b++)
            add_link(topology, a, b);
}

static void make_grid(struct topology *topology, const struct recipe *recipe)
{
    topology->layout = LAYOUT_GRID;
    topology->columns = (int32_t)recipe->k;
    for (int64_t node = 0; node < recipe->n; node++) {
        if ((node + 1) % recipe->k)
            add_link(topology, node, node + 1);
        if (node + recipe->k < recipe->n)
            add_link(topology, node, node + recipe->k);
    }
}

static void make_torus(struct topology *topology, const struct recipe *recipe)
{
    int64_t columns = recipe->k, rows = recipe->n / columns;

    make_grid(topology, recipe);
    for (int64_t row = 0; columns > 2 && row < rows; row++)
        add_link(topology, row * columns, (row + 1) * columns - 1);
    for (int64_t column = 0; rows > 2 && column < columns; column++)
        add_link(topology, column, recipe->n - columns + column);
    topology->known_diameter = (int32_t)(rows / 2 + columns / 2);
}

static void make_hypercube(struct topology *topology, const struct recipe *recipe)
{
    topology->known_diameter = (int32_t)recipe->k;
    for (int64_t node = 0; node < recipe->n; node++)
        for (int64_t bit = 1; bit < recipe->n; bit *= 2)
            if (!(node & bit))
                add_link(topology, node, node | bit);
}

enum kind {
    RING,
    LINE,
    STAR,
    COMPLETE,
    TREE,
    GRID,
    TORUS,
    HYPERCUBE,
    RANDOM,
    REGULAR,
    SCALE_FREE,
    SMALL_WORLD
};

static const struct generator {
    struct generator_usage usage;
    const char *reads; /* a letter an argument: nodes, an integer k, a probability, or a dimension */
    void (*make)(struct topology *topology, const struct recipe *recipe);
} generators[] = {
    [RING] = {{"ring", "N"}, "n", make_ring},
    [LINE] = {{"line", "N"}, "n", make_line},
    [STAR] = {{"star", "N"}, "n", make_star},
    [COMPLETE] = {{"complete", "N"}, "n", make_complete},
    [TREE] = {{"tree", "N[,FANOUT]"}, "nk", make_tree},
    [GRID] = {{"grid", "RxC"}, "nk", make_grid},
    [TORUS] = {{"torus", "RxC"}, "nk", make_torus},
    [HYPERCUBE] = {{"hypercube", "D"}, "d", make_hypercube},
    [RANDOM] = {{"random", "N,P"}, "np", make_random},
    [REGULAR] = {{"regular", "N,K"}, "nk", make_regular},
    [SCALE_FREE] = {{"scale-free", "N,K"}, "nk", make_scale_free},
    [SMALL_WORLD] = {{"small-world", "N,K,P"}, "nkp", make_small_world},
};

const struct generator_usage *generator_usage(size_t index)
{
    return index < COUNT_OF(generators) ? &generators[index].usage : NULL;
}

static const struct generator *find_generator(const char *spec)
{
    size_t length = strcspn(spec, ":");

    for (size_t i = 0; i < COUNT_OF(generators); i++)
        if (strlen(generators[i].usage.name) == length &&
            strncasecmp(spec, generators[i].usage.name, length) == 0)
            return &generators[i];
    return NULL;
}

bool is_generator_spec(const char *spec)
{
    size_t word = strspn(spec, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_");

    return find_generator(spec) || (word && spec[word] == ':');
}

static bool read_argument(char letter, const char *text, struct recipe *recipe, struct failure *failure)
{
    if (letter == 'd')
        return parse_integer(text, 0, 24, &recipe->k, failure);
    if (letter != 'p')
        return parse_integer(text, 1, TOPOLOGY_NODE_LIMIT, letter == 'n' ? &recipe->n : &recipe->k, failure);
    if (strchr(text, '%'))
        return parse_percentage(text, &recipe->p, failure);
    return parse_real(text, &recipe->p, failure) &&
           ((recipe->p >= 0 && recipe->p <= 1) ||
            REFUSE(failure, "the probability %s is outside 0 to 1", text));
}

static bool read_recipe(const struct generator *generator, char *arguments, struct recipe *recipe,
                        struct failure *failure)
{
    const char *letter = generator->reads;

    for (; *letter && arguments; letter++)
        if (!read_argument(*letter, text_split(&arguments, ",xX"), recipe, failure))
            return false;
    if (arguments || (*letter && !(generator == &generators[TREE] && *letter == 'k')))
        return REFUSE(failure, "write %s:%s", generator->usage.name, generator->usage.arguments);
    return true;
}

static bool check_recipe(enum kind kind, struct recipe *recipe, struct failure *failure)
{
    if (kind == GRID || kind == TORUS)
        recipe->n *= recipe->k;
    if (kind == HYPERCUBE)
        recipe->n = INT64_C(1) << recipe->k;

    double n = (double)recipe->n, k = (double)recipe->k;
    double links = kind == COMPLETE || kind == RANDOM ? n * (n - 1) / 2 * (kind == RANDOM ? recipe->p : 1)
                   : kind >= HYPERCUBE                ? n * k / (kind == SCALE_FREE ? 1 : 2)
                                                      : 2 * n;

    if (recipe->n > TOPOLOGY_NODE_LIMIT)
        return REFUSE(failure, "that is %s; the limit is %s", show_count(recipe->n, "node").text,
                      show_number(TOPOLOGY_NODE_LIMIT).text);
    if (kind >= REGULAR && recipe->k >= recipe->n)
        return REFUSE(failure, "K must be less than N");
    if (kind == REGULAR && (recipe->n * recipe->k % 2 || (recipe->k == 1 && recipe->n > 2)))
        return REFUSE(failure, "no connected graph has these degrees: N · K must be even, and K at least 2");
    if (kind == SMALL_WORLD && recipe->k % 2)
        return REFUSE(failure, "K must be even: a node starts with K/2 neighbours on either side");
    return links <= TOPOLOGY_LINK_LIMIT ||
           REFUSE(failure, "that is %s; the limit is %s", show_count(llround(links), "link").text,
                  show_number(TOPOLOGY_LINK_LIMIT).text);
}

static bool refuse_unknown(const struct nearest *nearest, struct failure *failure)
{
    if (strchr(nearest->typed, '-') && !strchr(nearest->best, '-'))
        return REFUSE(failure,
                      "a list of links holds only their ends, as a-b,b-c; --link %s:delay=10ms sets one",
                      nearest->typed);
    return REFUSE(failure, "there is no topology \"%s\"; did you mean %s:%s?", nearest->typed, nearest->best,
                  find_generator(nearest->best)->usage.arguments);
}

static bool read_spec(const char *spec, struct recipe *recipe, struct failure *failure)
{
    const struct generator *generator = find_generator(spec);
    char *copy = format_text("%s", spec), *arguments = copy;
    struct nearest nearest = {.typed = text_split(&arguments, ":")};

    *recipe = (struct recipe){.k = 2};
    for (size_t i = 0; i < COUNT_OF(generators); i++)
        nearest_consider(&nearest, generators[i].usage.name);

    bool valid = generator ? read_recipe(generator, arguments, recipe, failure) &&
                                 check_recipe((enum kind)(generator - generators), recipe, failure)
                           : refuse_unknown(&nearest, failure);

    free(copy);
    return valid;
}

int64_t generator_node_count(const char *spec)
{
    struct recipe recipe;

    return read_spec(spec, &recipe, &(struct failure){0}) ? recipe.n : 0;
}

bool generate_topology(struct topology *topology, const char *spec, uint64_t seed, struct failure *failure)
{
    const struct generator *generator = find_generator(spec);
    struct random random = random_stream(seed, STREAM_GRAPH, 0);
    struct recipe recipe;

    if (!read_spec(spec, &recipe, failure))
        return false;
    recipe.random = &random;
    topology->node_count = (int32_t)recipe.n;
    generator->make(topology, &recipe);
    if (topology->directed && generator != &generators[RING])
        for (size_t i = 0, count = topology->links.count; i < count; i++)
            add_link(topology, topology->links.at[i].b, topology->links.at[i].a);
    return true;
}
