#include "base/interrupt.h"
#include "cli/commands.h"
#include "cli/configure.h"
#include "cli/report.h"
#include "runtime/real/launcher.h"
#include "runtime/real/site.h"
#include "runtime/result.h"
#include "runtime/simulator.h"

int command_run(const struct arguments *arguments, struct failure *failure)
{
    const struct asynet_algorithm *algorithm = choose_algorithm(arguments, failure);
    struct setup setup = {0};
    struct asynet_run run = {0};
    bool ran = algorithm && configure_run(&setup, algorithm, arguments, failure) &&
               site_choose(&setup, &(struct failure){0}, failure) && run_init(&run, &setup, failure) &&
               (setup.net == NET_SIM ? simulate : launch)(&run);
    int status = (int)failure->status;

    if (ran) {
        run_conclude(&run);
        if (option_value(arguments, OPTION_JSON) || option_value(arguments, OPTION_SUMMARY))
            result_write(&run, option_value(arguments, OPTION_SUMMARY), stdout);
        else
            report_print(&run, stdout);
        status = run_is_ok(&run) ? STATUS_OK : STATUS_VIOLATED;
    }
    run_free(&run);
    setup_free(&setup);
    return status;
}
