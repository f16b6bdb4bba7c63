#include "views/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "engine/node/program.h"
#include "engine/run/result.h"
#include "views/pictures/scene.h"
#include "views/terminal.h"

enum { FAULTS_SHOWN = 8 };

static void print_heading(const struct setup *setup, FILE *file)
{
    int32_t nodes = setup->topology.node_count;
    char *title = picture_title(setup->algorithm->name, setup->topology_name, &setup->topology);

    print(file, BOLD, "%s", title);
    free(title);
    if (setup->net == NET_SIM)
        print(file, DIM, " · %s", show_count(nodes, "simulated node").text);
    else if (setup->net == NET_NETNS)
        print(file, DIM, " · %s", show_count(nodes, "namespace").text);
    else if (setup->net == NET_HOSTS)
        print(file, DIM, " · %s across hosts", show_count(nodes, "node").text);
    else
        print(file, DIM, " · %s process%s on loopback", show_number(nodes).text, nodes == 1 ? "" : "es");
    if (setup->net != NET_SIM)
        print(file, DIM, " · %s", setup->shaper == SHAPER_NETEM ? "netem" : "built-in shaper");
    print(file, DIM, "%s · seed %" PRIu64 "\n\n", setup->raw ? " · raw channel" : "", setup->seed);
}

void report_print_nemesis(const struct setup *setup, size_t count, FILE *file)
{
    struct arena arena = {0};
    size_t drawn = 0;

    for (size_t i = 0; i < count; i++)
        if (setup->faults.at[i].is_drawn)
            print(file, PLAIN, "%s --at %s",
                  drawn++ ? "" : "Nemesis:", text_shell_quote(&arena, setup->faults.at[i].text));
    if (drawn)
        putc('\n', file);
    arena_free(&arena);
}

/* The nemesis's plan is given whole, to be pasted in its place. */
static void print_faults(const struct setup *setup, const json_t *faults, FILE *file)
{
    size_t typed = 0;

    for (size_t i = 0; i < setup->faults.count; i++)
        if (!setup->faults.at[i].is_drawn && typed++ < FAULTS_SHOWN)
            print(file, PLAIN, "Fault: %s%s\n", text_at(json_array_get(faults, i), "at"),
                  flag_at(json_array_get(faults, i), "happened") ? "" : " (the run ended first)");
    if (typed > FAULTS_SHOWN)
        print(file, PLAIN, "… and %zu more\n", typed - FAULTS_SHOWN);
    report_print_nemesis(setup, setup->faults.count, file);
}

static void print_circumstances(const struct asynet_run *run, const json_t *result, FILE *file)
{
    const struct setup *setup = run->world.setup;
    const json_t *faults = json_object_get(result, "faults");
    size_t i, lines = json_array_size(faults) + json_array_size(run->broken_assumptions) + run->stopped;
    json_t *item;

    print_faults(setup, faults, file);
    for (asynet_id id = 0, shown = 0; setup->node_faults && id < asynet_nodes(run) && shown < FAULTS_SHOWN;
         id++)
        if (asynet_is_byzantine(run, id)) {
            print(file, PLAIN, "Fault: node %s is Byzantine, %s%s%s\n", NAME_OF(&setup->topology, id),
                  strategy_names[setup_strategy(setup, id)], setup_strategy(setup, id) == ALWAYS ? " " : "",
                  setup_strategy(setup, id) == ALWAYS ? show_number(setup->node_faults[id].lie).text : "");
            shown++;
            lines++;
        }
    json_array_foreach (run->broken_assumptions, i, item)
        print(file, YELLOW, "Assumption broken: %s.\n", json_string_value(item));
    if (run->stopped)
        print(file, PLAIN, "Stopped%s at %s, before it came to rest.\n",
              run->world.now_us == setup->until_us ? " by --until" : "",
              show_duration(run->world.now_us).text);
    if (lines)
        putc('\n', file);
}

void report_print_properties(const json_t *properties, FILE *file)
{
    int width = 0;
    size_t i;
    json_t *property;

    json_array_foreach (properties, i, property)
        width = (int)most(width, (int64_t)strlen(text_at(property, "name")));
    json_array_foreach (properties, i, property) {
        bool holds = text_is(property, "verdict", "holds"),
             violated = text_is(property, "verdict", "violated");

        print(file,
              holds      ? GREEN
              : violated ? RED
                         : YELLOW,
              "%s %-*s",
              holds      ? "✓"
              : violated ? "✗"
                         : "?",
              width, text_at(property, "name"));
        print(file, PLAIN, "   %s\n", text_at(property, "detail"));
    }
}

static void print_costs(const struct asynet_run *run, FILE *file)
{
    const struct world *world = &run->world;
    const json_t *time = json_object_get(run->bounds, "time");
    int64_t error_us = result_delay_error(run), overhead = world->message_count - asynet_sent(run);

    if (time && !asynet_has_exact_time(run))
        print(file, DIM, "%s at %s; with ideal links, by %s = %s\n", text_at(time, "of"),
              show_duration(microseconds_at(time, "measured_ms")).text,
              show_duration(microseconds_at(time, "most_ms")).text, text_at(time, "formula"));
    print(file, DIM, "%s", show_count(asynet_sent(run), "message").text);
    if (setup_has_synchronizer(world->setup))
        print(file, DIM, " and %s of the synchronizer", show_number(overhead).text);
    else if (overhead)
        print(file, DIM, " and %s", show_count(overhead, "marker").text);
    if (world->datagrams)
        print(file, DIM, " in %s, %s retransmitted", show_count(world->datagrams, "datagram").text,
              world->retransmissions ? show_number(world->retransmissions).text : "none");
    if (setup_has_rounds(world->setup))
        print(file, DIM, " · %s%s%s", show_count(asynet_rounds(run), "round").text,
              world->setup->round_time_us ? " of " : "",
              world->setup->round_time_us ? show_duration(world->setup->round_time_us).text : "");
    if (error_us >= 0)
        print(file, DIM, " · links within %.1f ms of their delay", ceil((double)error_us / 100) / 10);
    print(file, DIM, " · %s%s\n", show_duration(world->last_work_us).text,
          world->setup->net == NET_SIM ? " of virtual time" : "");
    if (!asynet_has_real_time(run))
        print(
            file, DIM,
            "The steps were checked in one order that agrees with causality; real time may have had another.\n");
    if (result_was_disturbed(run))
        print(file, YELLOW, "The machine was too busy to keep the delays; longer ones%s would be exact.\n",
              is_hosted_source(world->setup->source) ? "" : ", or --net sim,");
}

void report_print(const struct asynet_run *run, FILE *file)
{
    json_t *result = result_summary(run), *line;
    size_t i;

    print_heading(run->world.setup, file);
    json_array_foreach (run->report, i, line)
        print(file, PLAIN, "%s\n", json_string_value(line));
    if (json_array_size(run->report))
        putc('\n', file);
    print_circumstances(run, result, file);
    report_print_properties(json_object_get(result, "properties"), file);
    print_costs(run, file);
    json_decref(result);
}
