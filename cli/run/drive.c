#include "cli/run/drive.h"

#include "base/os/processes.h"
#include "cli/plugin/plugin.h"
#include "drivers/real/launcher.h"
#include "drivers/real/real_network.h"
#include "drivers/sim/simulator.h"
#include "views/terminal.h"

static bool check_simulator_fits(const struct setup *setup, struct failure *failure)
{
    return check_memory(simulator_memory(setup), failure) ||
           WITHIN(failure, "%s on %s", setup->algorithm->name,
                  show_count(setup->topology.node_count, "node").text);
}

bool drive_prepare(struct asynet_run *run, struct setup *setup, struct failure *failure)
{
    struct failure fallback = {0};

    if (!plugin_check_globals(setup->algorithm, failure) || !real_network_choose(setup, &fallback, failure) ||
        (setup->net == NET_SIM && !check_simulator_fits(setup, failure)))
        return false;
    if (fallback.status)
        remark_once("%s", fallback.text);
    return run_init(run, setup, failure);
}

bool drive(struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;

    run->failed = !(setup->net == NET_SIM ? simulate(run) : launch(run));
    return !run->failed;
}
