#include "tests/support.h"

Test(experiments, end_as_explain_says)
{
    const struct asynet_algorithm *algorithm;

    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++) {
        const char *explanation = expect(0, "asynet explain %s", algorithm->name).out;

        cr_assert(algorithm->experiments && algorithm->experiments->story, "%s has no experiment",
                  algorithm->name);
        for (const struct asynet_experiment *experiment = algorithm->experiments; experiment->story;
             experiment++) {
            const char *command = text("asynet run %s %s", algorithm->name, experiment->options);
            struct shell run = expect(experiment->violates != NULL, "%s --net sim", command);

            assert_contains(explanation, command);
            assert_contains(run.out, experiment->shows);
            if (experiment->violates)
                assert_contains(run.out, text("✗ %s ", experiment->violates));
        }
    }
}

Test(experiments, every_algorithm_passes_with_its_defaults)
{
    const struct asynet_algorithm *algorithm;

    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++)
        for (int seed = 1; seed <= 10; seed++) {
            assert_ok(simulated(algorithm, "--seed %d", seed));
            cr_assert(
                flag_at(simulated(
                            algorithm,
                            "--seed %d --loss 10%% --duplicate 10%% --reorder 10%% --corrupt 5%% --until 60s",
                            seed),
                        "ok") ||
                    algorithm->model.timing == ASYNET_TIMEOUTS,
                "%s fails on damaged links with seed %d", algorithm->name, seed);
        }
}
