/* The engine, the simulator and the catalogue, with no process, signal, socket or graph file. It is linked
 * from all of their objects and with nothing but libc, jansson, msgpack-c and xxhash, so it builds only while
 * that is all they need. It takes one algorithm through a run in each of the two ways, a step at a time. */
#include <stdio.h>
#include <stdlib.h>

#include "algorithms/catalogue.h"
#include "drivers/sim/chooser.h"
#include "drivers/sim/simulator.h"
#include "engine/scenario/scenario.h"
#include "topology/generators/generate.h"

static void print_step(const struct asynet_run *run)
{
    printf(" %d", asynet_step(run)->node);
}

static void go_by_the_clock(struct asynet_run *run)
{
    struct simulator *simulator = simulator_open(run);

    while (simulator_step(simulator))
        print_step(run);
    simulator_close(simulator);
}

static void go_by_the_last_choice(struct asynet_run *run)
{
    struct chooser chooser;
    choice_list choices = {0};

    for (chooser_init(&chooser, run, (struct fault_budget){0}, false);
         !run->failed && !chooser_list(&chooser, &choices); choices.count = 0) {
        chooser_take(&chooser, &choices.at[choices.count - 1]);
        print_step(run);
        printf("/%zu", choices.count);
    }
    free(choices.at);
}

static bool run_on_triangle(bool by_choice, struct failure *failure)
{
    struct setup setup = {.explored = by_choice};
    struct scenario scenario = {&spanning_tree, &(struct scenario_choice){"net", "sim"}, 1};
    struct asynet_run run = {0};
    bool well = generate_topology(&setup.topology, "ring:3", 1, failure);

    topology_finish(&setup.topology);
    link_table_init(&setup.links, &setup.topology);
    well = well && scenario_build(&scenario, &setup, failure) && run_init(&run, &setup, failure);
    if (well) {
        (by_choice ? go_by_the_last_choice : go_by_the_clock)(&run);
        run_conclude(&run);
        printf(": %s\n", !run.failed && run_is_ok(&run) ? "ok" : "not ok");
    }
    run_free(&run);
    setup_free(&setup);
    return well;
}

int main(void)
{
    struct failure failure = {0};

    if (!run_on_triangle(false, &failure) || !run_on_triangle(true, &failure))
        fprintf(stderr, "%s\n", failure.text);
    return (int)failure.status;
}
