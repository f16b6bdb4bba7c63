#include "algorithms/catalogue.h"
#include "cli/commands.h"
#include "views/explanation.h"
#include "views/terminal.h"

int command_list(const struct arguments *arguments, struct failure *failure)
{
    json_t *list = json_array();
    const struct asynet_algorithm *algorithm;
    const char *family;

    for (size_t i = 0; (algorithm = catalogue_at(i, &family)); i++)
        json_array_append_new(list, json_pack("{ss ss ss ss}", "name", algorithm->name, "family", family,
                                              "summary", algorithm->summary, "sample", algorithm->sample));
    if (option_value(arguments, OPTION_JSON))
        print_json(json_incref(list));
    else
        explanation_print_list(list);
    json_decref(list);
    return STATUS_OK;
}
