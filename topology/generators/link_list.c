#include "topology/generators/link_list.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "topology/generators/generate.h"

#define DIGITS "0123456789"

/* What follows a generator's name at the start of the text, where a hyphen may be left out or be a space; or
 * NULL. */
static const char *after_name(const char *text, const char *name)
{
    for (; *name; name++)
        if (tolower((unsigned char)*text) == *name || (*name == '-' && (*text == ' ' || *text == '_')))
            text++;
        else if (*name != '-')
            return NULL;
    return text;
}

/* ring6, "ring 6", ring-6 and grid(4,4) lack only the colon. */
static bool check_for_generator(const char *spec, struct failure *failure)
{
    const struct generator_usage *usage;

    for (size_t i = 0; (usage = generator_usage(i)); i++) {
        const char *rest = after_name(spec + strspn(spec, " "), usage->name);

        if (!rest || rest[strspn(rest, DIGITS " -_=;(),.xX*%")])
            continue;

        char numbers[64], between = strchr(usage->arguments, 'x') ? 'x' : ',';
        size_t length = 0;

        for (; *rest && length < sizeof numbers - 1; rest++)
            if (strchr(DIGITS ".%", *rest))
                numbers[length++] = *rest;
            else if (length && numbers[length - 1] != between && strpbrk(rest, DIGITS))
                numbers[length++] = between;
        numbers[length] = '\0';
        return REFUSE(failure, "did you mean %s:%s? Names of nodes that look like that go in double quotes",
                      usage->name, length ? numbers : usage->arguments);
    }
    return true;
}

/* In "a-b b-c" or "a-b 10ms", unlike in "Boston-New York", a space does not belong to the name. */
static bool is_two_things(const char *name, const char *before)
{
    const char *space = strchr(name, ' ');

    if (!space || !before || strchr(before, ' '))
        return false;

    size_t length = (size_t)(space - name);

    return length == 1 || strspn(name, DIGITS) == length || isdigit((unsigned char)space[-1]) ||
           (strlen(space + 1) == length && strncmp(name, space + 1, length) == 0);
}

/* The "b:5" of "a-b:5", unlike a port on both ends, or an address such as "10.0.0.1:80" or "fe80::1". */
static bool has_a_value(const char *name, const char *before)
{
    const char *colon = strchr(name, ':');

    if (!colon || !before || strchr(before, ':') || strcspn(name, ".") < (size_t)(colon - name))
        return false;
    return isdigit((unsigned char)colon[1]) && !strchr(colon + 1, ':');
}

static bool check_name(const char *name, const char *before, struct failure *failure)
{
    if (*name == '"')
        return true;
    if (strpbrk(name, "<>") || strstr(name, "→") || strstr(name, "–") || strstr(name, "—") || !*name)
        return REFUSE(failure, "write a link with one hyphen, as a-b; with --directed it goes from a to b");
    if (strchr(name, '=') || has_a_value(name, before) || is_two_things(name, before))
        return REFUSE(
            failure,
            "\"%s\" is an odd name; if it is one, put it in double quotes. Commas part the links, and --link a-b:delay=10ms sets one",
            name);
    return true;
}

static bool add_chain(struct topology *topology, char *chain, struct failure *failure)
{
    int32_t previous = -1;

    for (char *name; (name = text_split(&chain, "-"));) {
        if (!check_name(name, previous < 0 ? NULL : topology->names.at[previous], failure))
            return false;

        int32_t node = topology_add_node(topology, text_unquote(name), failure);

        if (node < 0)
            return false;
        if (previous >= 0)
            PUSH(topology->links, (struct link){previous, node});
        previous = node;
    }
    return true;
}

static bool refuse_lone_word(const char *spec, struct failure *failure)
{
    const char *digits = spec + strcspn(spec, DIGITS);
    char *word = format_text("%.*s", (int)(digits - spec), spec);
    struct nearest nearest = {.typed = word};

    for (size_t i = 0; generator_usage(i); i++)
        nearest_consider(&nearest, generator_usage(i)->name);
    free(word);

    bool is_slip = *digits && (digits == spec || nearest.distance <= 4);

    return REFUSE(
        failure,
        "there is no such file, and it names no link. Give a file, links such as a-b,b-c, or a topology such as %s:%s",
        is_slip && digits > spec ? nearest.best : "ring", is_slip ? digits : "6");
}

bool parse_link_list(struct topology *topology, const char *spec, struct failure *failure)
{
    char *copy = format_text("%s", spec), *rest = copy;
    bool valid = check_for_generator(spec, failure);

    for (char *chain; valid && (chain = text_split(&rest, ",;\n"));)
        valid = !*chain || add_chain(topology, chain, failure);
    free(copy);
    if (valid && !topology->node_count)
        return REFUSE(failure, "the topology has no node");
    return valid && (topology->links.count || strchr(spec, '"') || refuse_lone_word(spec, failure));
}
