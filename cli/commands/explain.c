#include "cli/commands.h"
#include "cli/run/configure.h"
#include "views/explanation.h"

int command_explain(const struct arguments *arguments, struct failure *failure)
{
    const struct asynet_algorithm *algorithm = choose_algorithm(arguments, failure);

    if (!algorithm)
        return (int)failure->status;
    explanation_print(algorithm, option_value(arguments, OPTION_JSON));
    return STATUS_OK;
}
