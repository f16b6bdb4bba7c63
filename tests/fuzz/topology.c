/* Reads the input as each format that we parse ourselves, or that wraps a parser with our own logic. What is
 * accepted must be written, and read back as the same graph. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "net/files/formats.h"

static bool read_network(const char *name, const void *data, size_t size, struct topology *topology,
                         struct link_table *links)
{
    char *bytes = memcpy(allocate(size + 1, 1), data, size);
    struct reading reading = {0};
    struct failure failure;
    bool valid = topology_read(topology, &reading, name, bytes, size, &failure);

    if (valid) {
        link_table_init(links, topology);
        reading_apply(&reading, topology, links);
    }
    free(reading.details.at);
    free(bytes);
    return valid;
}

static void check_round_trip(const char *name, const struct topology *topology,
                             const struct link_table *links)
{
    struct topology again = {0};
    struct link_table links_again = {0};
    char *bytes;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);

    topology_write(topology, links, format_of_path(name), file);
    fclose(file);
    if (!read_network(name, bytes, size, &again, &links_again) || again.node_count != topology->node_count ||
        again.links.count != topology->links.count ||
        memcmp(links->delay_us, links_again.delay_us, (size_t)links->arc_count * sizeof *links->delay_us) !=
            0) {
        fprintf(stderr, "this %s reads back as another graph:\n%s", name, bytes);
        abort();
    }
    topology_free(&again);
    link_table_free(&links_again);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {".edges", ".csv", ".gml", ".graphml", ".json"};

    setlocale(LC_CTYPE, "C.UTF-8");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct topology topology = {0};
        struct link_table links = {0};

        if (read_network(names[i], data, size, &topology, &links))
            check_round_trip(names[i], &topology, &links);
        topology_free(&topology);
        link_table_free(&links);
    }
    return 0;
}
