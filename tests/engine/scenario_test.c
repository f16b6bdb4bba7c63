#include "engine/scenario/scenario.h"

#include "tests/support.h"
#include "topology/generators/generate.h"

static bool build(struct setup *setup, const struct scenario *scenario, struct failure *failure)
{
    cr_assert(generate_topology(&setup->topology, "ring:3", 1, failure));
    topology_finish(&setup->topology);
    link_table_init(&setup->links, &setup->topology);
    return scenario_build(scenario, setup, failure);
}

Test(scenario, named_options_make_a_setup_without_a_command_line)
{
    const struct scenario_choice choices[] = {
        {"net", "udp"}, {"uids", "7,9,8"}, {"root", "2"}, {"at", "5ms crash 1"}, {"net", "sim"}};
    struct setup setup = {0};
    struct failure failure;

    cr_assert(build(&setup, &(struct scenario){&spanning_tree, choices, COUNT_OF(choices)}, &failure), "%s",
              failure.text);
    cr_assert_eq(setup.net, NET_SIM);
    cr_assert_eq(setup.root, 2);
    cr_assert_eq(setup_uid(&setup, 1), 9);
    cr_assert_eq(setup.faults.count, 1);
    setup_free(&setup);
}

Test(scenario, a_refusal_names_the_option)
{
    static const struct {
        struct scenario_choice choice;
        const char *cause;
    } cases[] = {{{"uids", "1 2"}, "--uids '1 2': that is 2 values for 3 nodes"},
                 {{"html", "run.html"}, "no option \"html\""},
                 {{"problem", "election"}, "no standard problems"}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct setup setup = {0};
        struct failure failure;

        cr_assert_not(build(&setup, &(struct scenario){&spanning_tree, &cases[i].choice, 1}, &failure));
        assert_contains(failure.text, cases[i].cause);
        setup_free(&setup);
    }
}

static char *read_own_name(const char *path, size_t limit, size_t *size, struct failure *failure)
{
    *size = strlen(path);
    return format_text("%s", path);
}

struct settings {
    ASYNET_LIST(char) message;
};

Test(scenario, only_the_reader_that_is_given_opens_a_file)
{
    const struct asynet_record settings =
        ASYNET_RECORD(struct settings, ASYNET_LIST_OF(struct settings, message, ASYNET_BYTE));
    struct asynet_algorithm reader = spanning_tree;

    reader.settings = &settings;
    for (int reads = 0; reads < 2; reads++) {
        struct scenario scenario = {&reader, &(struct scenario_choice){"set", "message=@note"}, 1,
                                    .read_file = reads ? read_own_name : NULL};
        struct setup setup = {0};
        struct failure failure;

        cr_assert(build(&setup, &scenario, &failure), "%s", failure.text);
        cr_assert_str_eq(setup.assignments.at[0], reads ? "message=note" : "message=@note");
        setup_free(&setup);
    }
}
