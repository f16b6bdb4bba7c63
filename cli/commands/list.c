#include "algorithms/catalogue.h"
#include "cli/commands.h"
#include "views/terminal.h"

int command_list(const struct arguments *arguments, struct failure *failure)
{
    json_t *list = option_value(arguments, OPTION_JSON) ? json_array() : NULL;
    const struct asynet_algorithm *algorithm;
    const char *family, *previous = NULL;

    for (size_t i = 0; (algorithm = catalogue_at(i, &family)); i++, previous = family) {
        if (list) {
            json_array_append_new(list,
                                  json_pack("{ss ss ss ss}", "name", algorithm->name, "family", family,
                                            "summary", algorithm->summary, "sample", algorithm->sample));
            continue;
        }
        if (family != previous)
            print(stdout, BOLD, "%s%s\n", previous ? "\n" : "", family);
        print(stdout, PLAIN, "  %-23s%s\n", algorithm->name, algorithm->summary);
    }
    if (list)
        print_json(list);
    else
        print(stdout, DIM, "\n`asynet explain NAME` gives an algorithm's model, theorems and experiments.\n");
    return STATUS_OK;
}
