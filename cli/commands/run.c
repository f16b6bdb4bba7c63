#include "cli/commands.h"
#include "cli/run/configure.h"
#include "cli/run/drive.h"
#include "cli/run/hosted.h"
#include "cli/run/outputs.h"
#include "cli/run/time_limit.h"
#include "drivers/python/python.h"

int command_run(const struct arguments *arguments, struct failure *failure)
{
    if (wants_hosting(arguments))
        return run_hosted(arguments, (struct hosting_manner){0}, failure);

    const struct asynet_algorithm *algorithm = choose_algorithm(arguments, failure);
    struct setup setup = {0};
    struct asynet_run run = {0};
    struct outputs outputs = {0};
    bool ready = algorithm && outputs_open(&outputs, arguments, failure) &&
                 time_limit_begin(&setup, algorithm, arguments, failure) &&
                 configure_run(&setup, algorithm, arguments, failure) &&
                 drive_prepare(&run, &setup, failure) && outputs_attach(&outputs, &run);

    if (setup.net == NET_SIM)
        python_run_alone(&run);
    if (ready) {
        time_limit_follow(&run);
        drive(&run);
    }

    int status = ready ? outputs_finish(&outputs, &run) : (int)failure->status;

    outputs_close(&outputs);
    run_free(&run);
    setup_free(&setup);
    return status;
}
