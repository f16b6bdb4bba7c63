/* Reads the input as each format that we parse ourselves, or that wraps a parser with our own logic. What is
 * accepted must be written, and read back as the same graph. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "topology/formats/formats.h"

enum { MOST_NODES_WRITTEN = 500 };

static bool read_network(enum format format, const void *data, size_t size, struct topology *topology,
                         struct link_table *links)
{
    char *bytes = memcpy(allocate(size + 1, 1), data, size);
    struct reading reading = {format};
    struct failure failure;
    bool valid = topology_read(topology, &reading, "", bytes, size, &failure);

    if (valid) {
        link_table_init(links, topology);
        reading_apply(&reading, topology, links);
    }
    free(reading.details.at);
    free(bytes);
    return valid;
}

static void check_round_trip(enum format format, const struct topology *topology,
                             const struct link_table *links)
{
    struct topology again = {0};
    struct link_table links_again = {0};
    char *bytes;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);

    topology_write(topology, links, format, file);
    fclose(file);
    if (!read_network(FORMAT_UNKNOWN, bytes, size, &again, &links_again) ||
        again.node_count != topology->node_count || again.links.count != topology->links.count ||
        memcmp(links->delay_us, links_again.delay_us, (size_t)links->arc_count * sizeof *links->delay_us) !=
            0) {
        fprintf(stderr, "this %s reads back as another graph:\n%s", format_names[format], bytes);
        abort();
    }
    topology_free(&again);
    link_table_free(&links_again);
    free(bytes);
}

/* XML cannot hold U+FFFE and U+FFFF, so names that differ only in those become one. */
static bool suits_markup(const struct topology *topology)
{
    for (size_t i = 0; i < topology->names.count; i++)
        if (strstr(topology->names.at[i], "\xef\xbf"))
            return false;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const enum format written[] = {FORMAT_EDGES, FORMAT_CSV, FORMAT_GML, FORMAT_GRAPHML, FORMAT_JSON};

    setlocale(LC_CTYPE, "C.UTF-8");
    for (enum format format = 0; format <= FORMAT_UNKNOWN; format++) {
        struct topology topology = {0};
        struct link_table links = {0};

        /* Graphviz's parser leaks what it has read of a broken file. */
        if (format == FORMAT_DOT || (format == FORMAT_UNKNOWN && memmem(data, size, "{", 1)))
            continue;
        if (read_network(format, data, size, &topology, &links) &&
            topology.node_count <= MOST_NODES_WRITTEN && suits_markup(&topology))
            check_round_trip(written[(size + format) % COUNT_OF(written)], &topology, &links);
        topology_free(&topology);
        link_table_free(&links);
    }
    return 0;
}
