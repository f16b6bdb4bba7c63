/* The two protocols differ in what is valid, in how many traitors they bear, and in cost. */
#include <inttypes.h>

#include "algorithms/agreement/byzantine_agreement/state.h"
#include "algorithms/common/problem.h"

static void check_validity(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    asynet_id commander = asynet_root_of(run);
    int64_t order = consensus_input(run, commander);
    asynet_id rebel = consensus_dissenter(run, order);

    if (settings->by == PHASE_KING)
        consensus_check_unanimity(run);
    else if (!asynet_is_correct(run, commander))
        asynet_holds(run, "the commander is faulty, so any decision is valid");
    else if (rebel == ASYNET_NO_NODE)
        asynet_holds(run, "no loyal lieutenant goes against the loyal commander");
    else
        asynet_violated(run, "the loyal commander ordered %" PRId64 ", but %s decided %" PRId64, order,
                        problem_witness(run, rebel, "decision"), consensus_decision(run, rebel));
}

const struct asynet_property byzantine_properties[] = {
    CONSENSUS_AGREEMENT,
    {"validity", "a loyal commander's order is decided; by phase king, an input that all loyal nodes share",
     NULL, check_validity, ASYNET_ANY_ORDER},
    CONSENSUS_TERMINATION,
    CONSENSUS_INTEGRITY,
    {0}};

static void measure_oral_messages(struct asynet_run *run, int n, int f)
{
    int64_t messages = oral_messages_count(n, f);

    if (n <= 3 * f)
        asynet_assumption_broken(run, "n > 3f, but n = %d and f = %d", n, f);
    asynet_expect_messages(run, messages, messages, "Σ (n - 1)…(n - k), for k = 1…f + 1");
    if (n >= f + 2)
        asynet_expect_rounds(run, f + 1, f + 1, "f + 1");
}

static void measure_phase_king(struct asynet_run *run, int n, int f)
{
    int64_t phases = f + 1, messages = phases * ((int64_t)n * n - 1);

    if (n <= 4 * f)
        asynet_assumption_broken(run, "n > 4f, but n = %d and f = %d", n, f);
    asynet_expect_messages(run, messages, messages, "(f + 1)(n² - 1)");
    asynet_expect_rounds(run, 2 * phases, 2 * phases, "2(f + 1)");
}

void byzantine_measure(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);

    consensus_measure(run);
    consensus_assume_at_most(run, settings->f);
    if (settings->by == ORAL_MESSAGES)
        measure_oral_messages(run, asynet_nodes(run), settings->f);
    else
        measure_phase_king(run, asynet_nodes(run), settings->f);
}

void byzantine_report(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);

    consensus_report(run);
    asynet_blank_line(run);
    if (settings->by == ORAL_MESSAGES)
        oral_messages_report(run);
    else
        phase_king_report(run);
}
