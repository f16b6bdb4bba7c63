#include "views/sweep/tally.h"

#include <stdlib.h>

#include "tests/support.h"
#include "views/sweep/plot/plot.h"

Test(tally, a_mean_bound_is_shown_only_if_every_run_has_a_bound)
{
    struct tally tally = {&(struct grid){.seeds = {(const char *[]){"1", "2"}, 2}, .stride = 1, .count = 2}};
    json_t *results = json_loads("[{\"ok\":true,\"messages\":10,\"bounds\":{\"messages\":{\"most\":12}}},"
                                 "{\"ok\":true,\"messages\":90}]",
                                 0, NULL);

    for (int run = 0; run < 2; run++) {
        struct plot plot = {&tally};
        char *output;
        size_t size;
        FILE *file = open_memstream(&output, &size);

        tally_add(&tally, run, json_array_get(results, run));
        tally_print_group(&tally, 0, file);
        plot_write(&plot, file);
        plot_free(&plot);
        fclose(file);
        assert_contains(output, run ? "50              -\n" : "10             12\n");
        cr_assert_eq(strstr(output, "class=\"limit\"") != NULL, !run);
        free(output);
    }
    tally_free(&tally);
    json_decref(results);
}
