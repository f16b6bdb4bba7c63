/* The runtime's half of <asynet/problems.h>. */
#include "runtime/run.h"

bool asynet_is_cut(const struct asynet_run *run, asynet_id from, asynet_port port)
{
    return conditions_is_cut(&run->world.host.conditions, run->world.setup->topology.first_arc[from] + port);
}

int64_t asynet_message_number(const struct asynet_message *message)
{
    return ((const struct message *)message)->id;
}

int64_t asynet_latest_message_number(const struct asynet_run *run)
{
    return run->world.message_count;
}

void asynet_give_up(struct asynet_run *run)
{
    run->world.hopeless_step = run->world.step.number;
}
