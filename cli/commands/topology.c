#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os/interrupt.h"
#include "base/os/watchdog.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/run/network.h"
#include "cli/run/outputs.h"
#include "cli/run/time_limit.h"
#include "topology/formats/formats.h"
#include "views/network.h"

#define WRITTEN_FORMATS "edges, csv, dot, gml, graphml and json"
#define DIAMETER_BUDGET_US (5 * SECOND) /* without --timeout */

static bool open_conversion(const struct arguments *arguments, struct draft *draft, int *format,
                            struct failure *failure)
{
    const char *path = option_value(arguments, OPTION_OUTPUT);

    if (!option_choice(arguments, OPTION_FORMAT, format_names, format, failure))
        return false;
    if (option_value(arguments, OPTION_FORMAT))
        return *format < FORMATS_WRITTEN
                   ? draft_open(draft, path ? path : "-", failure)
                   : REFUSE(failure, "--format %s is only read; " WRITTEN_FORMATS " are written",
                            format_names[*format]);
    if (path && strcmp(path, "-") != 0 && !strcasestr(path, ".txt") &&
        (*format = (int)format_of_path(path)) >= FORMATS_WRITTEN)
        return REFUSE(
            failure, "the name %s tells no format that is written; add --format with one of " WRITTEN_FORMATS,
            path);
    return !path || draft_open(draft, path, failure);
}

static bool goes_to_output(const struct draft *draft)
{
    return draft->path && strcmp(draft->path, "-") == 0;
}

/* A file or a pipe gets the names as they are, but a terminal must not be steered by them. */
static void show_if_for_terminal(struct draft *draft)
{
    char *piece = NULL;
    size_t capacity = 0;

    if (!goes_to_output(draft) || !isatty(STDOUT_FILENO))
        return;
    rewind(draft->file);
    /* The tabs between cells are ours, and text_print() would hide them. */
    for (ssize_t length; (length = getdelim(&piece, &capacity, '\t', draft->file)) > 0;) {
        bool has_tab = piece[length - 1] == '\t';

        piece[length - has_tab] = '\0';
        text_print(stdout, piece);
        fputs(has_tab ? "\t" : "", stdout);
    }
    free(piece);
    draft_close(draft);
}

static int64_t diameter_deadline(struct time_limit limit)
{
    return limit.timeout_us == NEVER ? monotonic_us() + DIAMETER_BUDGET_US
                                     : limit.began_us + limit.timeout_us;
}

int command_topology(const struct arguments *arguments, struct failure *failure)
{
    const char *option = option_value(arguments, OPTION_TOPOLOGY),
               *spec = arguments->words.count ? arguments->words.at[0] : option;
    struct topology topology = {0};
    struct link_table links = {0};
    struct outputs outputs = {0};
    struct draft converted = {0};
    uint64_t seed;
    int format;
    struct time_limit limit = {0};
    bool well = (arguments->words.count + !!option == 1 ||
                 REFUSE(failure, "name one topology, such as grid:3x4 or a file")) &&
                time_limit_read(&limit, arguments, false, failure) &&
                open_conversion(arguments, &converted, &format, failure) &&
                outputs_open(&outputs, arguments, failure) && read_seed(arguments, &seed, failure) &&
                build_network(arguments, spec, seed, NULL, &topology, &links, failure);
    char *title = well ? picture_title("", spec, &topology) : NULL;
    struct picture picture = {&topology, &links, title};

    watchdog_enter("writing the results", true);
    if (well && converted.file)
        topology_write(&topology, &links, (enum format)format, converted.file);
    well = well && outputs_draw(&outputs, &picture, failure);
    if (well) {
        show_if_for_terminal(&outputs.svg);
        show_if_for_terminal(&outputs.dot);
        show_if_for_terminal(&converted);
    }
    well = well && outputs_commit(&outputs, failure) && draft_commit(&converted, failure);
    /* A diameter may take long, and nothing is left to tidy. */
    interrupt_release();
    watchdog_lift_limit();
    if (well && !goes_to_output(&converted) && !goes_to_output(&outputs.svg) && !goes_to_output(&outputs.dot))
        network_print(title, &topology, &links, diameter_deadline(limit),
                      option_value(arguments, OPTION_JSON));
    free(title);
    draft_close(&converted);
    outputs_close(&outputs);
    link_table_free(&links);
    topology_free(&topology);
    return well ? STATUS_OK : (int)failure->status;
}
