#include "views/pictures/delays.h"

#include "base/numbers.h"
#include "views/figure/font.h"

enum { FEW_LINKS = 12, LONGEST_NAME = 12 };

struct both_ways {
    int64_t out_us, back_us;
};

static struct both_ways both_ways(const struct picture *picture, struct link link)
{
    const struct topology *topology = picture->topology;
    const int32_t *delays_us = picture->links->delay_us;
    int32_t arc = topology_find_arc(topology, link.a, link.b);

    return (struct both_ways){delays_us[arc], delays_us[topology->directed ? arc : topology->reverse[arc]]};
}

bool delays_is_usual(const struct delays *delays, struct link link)
{
    struct both_ways ways = both_ways(delays->picture, link);

    return ways.out_us == delays->usual_us && ways.back_us == delays->usual_us;
}

/* By Boyer and Moore's vote: if a majority of the links has one delay, it is this one. */
static int64_t elect_delay(const struct picture *picture)
{
    int64_t candidate_us = -1, lead = 0;

    for (size_t i = 0; i < picture->topology->links.count; i++) {
        int64_t delay_us = both_ways(picture, picture->topology->links.at[i]).out_us;

        candidate_us = lead ? candidate_us : delay_us;
        lead += delay_us == candidate_us ? 1 : -1;
    }
    return candidate_us;
}

struct delays delays_of(const struct picture *picture)
{
    if (picture_is_weighted(picture))
        return (struct delays){picture, .usual_us = -1};

    size_t count = picture->topology->links.count;
    struct delays delays = {picture, .least_us = NEVER, .usual_us = elect_delay(picture)};

    for (size_t i = 0; i < count; i++) {
        struct link link = picture->topology->links.at[i];

        delays.least_us = least(delays.least_us, delays_of_link(&delays, link));
        delays.most_us = most(delays.most_us, delays_of_link(&delays, link));
        delays.usual_links += delays_is_usual(&delays, link);
    }
    if (count <= FEW_LINKS || 2 * delays.usual_links <= count) {
        delays.usual_us = -1;
        delays.usual_links = 0;
    }
    return delays;
}

bool delays_vary(const struct delays *delays)
{
    return delays->most_us > delays->least_us && 2 * delays->most_us >= 3 * delays->least_us;
}

int64_t delays_of_link(const struct delays *delays, struct link link)
{
    struct both_ways ways = both_ways(delays->picture, link);

    return most(ways.out_us, ways.back_us);
}

enum pace delays_pace(const struct delays *delays, struct link link)
{
    if (!delays_vary(delays))
        return PACE_MIDDLING;
    return (enum pace)least(PACE_SLOW, PACES * (delays_of_link(delays, link) - delays->least_us) /
                                           (delays->most_us - delays->least_us));
}

struct delay_label delays_label(const struct delays *delays, struct link link, struct arena *arena)
{
    const struct topology *topology = delays->picture->topology;
    struct both_ways ways = both_ways(delays->picture, link);

    if (picture_is_weighted(delays->picture))
        return (struct delay_label){{arena_format(
            arena, "%.10g", topology_weight(topology, topology_find_arc(topology, link.a, link.b)))}};
    if (ways.out_us == ways.back_us)
        return (struct delay_label){{arena_format(arena, "%s", show_duration(ways.out_us).text)}};

    const char *a = font_shorten(arena, NAME_OF(topology, link.a), LONGEST_NAME),
               *b = font_shorten(arena, NAME_OF(topology, link.b), LONGEST_NAME);

    return (struct delay_label){{arena_format(arena, "%s→%s: %s", a, b, show_duration(ways.out_us).text),
                                 arena_format(arena, "%s→%s: %s", b, a, show_duration(ways.back_us).text)}};
}
