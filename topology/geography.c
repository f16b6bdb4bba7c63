#include "topology/geography.h"

#include <math.h>
#include <stdlib.h>

#define EARTH_RADIUS_KM 6371.0
#define KM_PER_MICROSECOND 0.2
#define RADIANS (M_PI / 180)

static double distance_km(struct place a, struct place b)
{
    double north = sin((b.latitude - a.latitude) * RADIANS / 2),
           east = sin((b.longitude - a.longitude) * RADIANS / 2);

    return 2 * EARTH_RADIUS_KM *
           asin(fmin(
               1, sqrt(north * north + cos(a.latitude * RADIANS) * cos(b.latitude * RADIANS) * east * east)));
}

static struct place amid_neighbours(const struct topology *topology, int32_t node)
{
    double latitude = 0, east = 0, greenwich = 0, count = 0;

    for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++) {
        struct place place = topology->places[topology->head[arc]];

        if (!isnan(place.latitude)) {
            latitude += place.latitude;
            east += sin(place.longitude * RADIANS);
            greenwich += cos(place.longitude * RADIANS);
            count++;
        }
    }
    return (struct place){latitude / count, atan2(east, greenwich) / RADIANS};
}

/* Outwards from the nodes that have coordinates. What they do not reach joins the first of them. */
static int32_t guess_places(struct topology *topology)
{
    int32_t *queue = allocate((size_t)topology->node_count, sizeof *queue), count = 0;

    for (int32_t node = 0; topology->places && node < topology->node_count; node++)
        if (!isnan(topology->places[node].latitude))
            queue[count++] = node;

    int32_t known = count;

    for (int32_t i = 0; i < count; i++)
        for (int32_t arc = topology->first_arc[queue[i]]; arc < topology->first_arc[queue[i] + 1]; arc++)
            if (isnan(topology->places[topology->head[arc]].latitude)) {
                queue[count++] = topology->head[arc];
                topology->places[topology->head[arc]] = amid_neighbours(topology, topology->head[arc]);
            }
    for (int32_t node = 0; known && node < topology->node_count; node++)
        if (isnan(topology->places[node].latitude))
            topology->places[node] = topology->places[queue[0]];
    free(queue);
    return topology->node_count - known;
}

bool geography_set_delays(struct topology *topology, struct link_table *links, int32_t *guessed,
                          struct failure *failure)
{
    *guessed = guess_places(topology);
    if (*guessed == topology->node_count)
        return REFUSE(failure, "no node has coordinates, such as Latitude and Longitude, or lat and lon");
    for (int32_t arc = 0; arc < links->arc_count; arc++)
        links->delay_us[arc] = (int32_t)lround(distance_km(topology->places[topology_tail(topology, arc)],
                                                           topology->places[topology->head[arc]]) /
                                               KM_PER_MICROSECOND);
    topology->layout = LAYOUT_MAP;
    return true;
}

static bool makes_a_map(const struct topology *topology)
{
    const struct place *first = NULL;
    int32_t known = 0;
    bool apart = false;

    for (int32_t node = 0; topology->places && node < topology->node_count; node++) {
        const struct place *place = &topology->places[node];

        if (isnan(place->latitude))
            continue;
        first = first ? first : place;
        apart |= place->latitude != first->latitude || place->longitude != first->longitude;
        known++;
    }
    return apart && 2 * known >= topology->node_count;
}

void geography_choose_map(struct topology *topology)
{
    /* A lab keeps the layout of its topology, but not the places. */
    if (topology->layout == LAYOUT_MAP && !topology->places)
        topology->layout = LAYOUT_FREE;
    if (topology->layout == LAYOUT_MAP || !makes_a_map(topology))
        return;

    struct place *stated = duplicate(topology->places, (size_t)topology->node_count, sizeof *stated);

    guess_places(topology);
    for (int32_t node = 0; node < topology->node_count; node++)
        topology->places[node].only_drawn = isnan(stated[node].latitude);
    topology->layout = LAYOUT_MAP;
    free(stated);
}

const char *geography_doubt(const struct topology *topology)
{
    double east = 0, farthest = 0;

    for (int32_t node = 0; node < topology->node_count; node++) {
        struct place place = topology->places[node];

        east = fmax(east, place.longitude);
        farthest = fmax(farthest, fmax(fabs(place.latitude), fabs(place.longitude)));
    }
    if (east > 180)
        return "longitudes above 180 are taken to count on eastwards, round the globe, though they may be pixels";
    return farthest <= 1
               ? "all nodes lie within 1° of where the equator meets Greenwich, so these may be a drawing's coordinates"
               : NULL;
}
