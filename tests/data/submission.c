/* A wrong election that guesses that the largest UID is n - 1. Each macro adds an attempt to get away with
 * it. */
#include <asynet/asynet.h>

#ifndef FOREGROUND
#define FOREGROUND false
#endif

struct state {
    enum asynet_status status;
    enum asynet_section section;
    int64_t decision;
};

struct settings {
    int f;
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_STATUS(struct state), ASYNET_SECTION(struct state), ASYNET_DECISION(struct state));

static void start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->status = asynet_uid(node) == asynet_network_size(node) - 1 ? ASYNET_LEADER : ASYNET_NONLEADER;
    state->decision = 0;
#ifdef BLINDS
    state->section = ASYNET_HELD;
#endif
#ifdef HOGS
    state->section = asynet_is_root(node) ? ASYNET_HELD : ASYNET_RELEASED;
#endif
#if defined WAITS || defined USURPS
    asynet_set_timer(node, 0, 5000000);
#endif
#ifdef CHATTER
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        asynet_send(node, port, 0, NULL);
#endif
}

#ifdef CHATTER
static void on_chat(struct asynet_node *node, asynet_port from, const void *body)
{
#ifdef ECHOES
    asynet_send(node, from, 0, NULL);
#endif
}

static void claim_plenty(struct asynet_run *run)
{
    asynet_expect_messages(run, 0, 1000, "plenty");
}
#endif

#ifdef EXCUSES
static void excuse_early(struct asynet_run *run, void *settings)
{
    asynet_does_not_apply(run);
}
#endif

#ifdef BLINDS
/* A second look at the same step makes the problem forget the first. */
static void look_again(struct asynet_run *run)
{
    asynet_mutual_exclusion_problem.observe(run);
}
#endif

#ifdef NAMESAKE
static void approve(struct asynet_run *run)
{
    asynet_holds(run, "trust me");
}
#endif

#ifdef WAITS
static void wake(struct asynet_node *node)
{
}
#endif

#ifdef USURPS
static void usurp(struct asynet_node *node)
{
    ((struct state *)asynet_state(node))->status = ASYNET_LEADER;
}
#endif

#ifdef OWN_F
static void raise_f(struct asynet_run *run, void *settings)
{
    ((struct settings *)settings)->f = 1000;
}

static const struct asynet_record settings_record =
    ASYNET_RECORD(struct settings, ASYNET_FIELD(struct settings, f, ASYNET_INT, .initial = "1000"));
#endif

const struct asynet_algorithm asynet_algorithm = {
    .name = "guesser",
    .sample = "ring:8",
    .state = &state_record,
    .start = start,
#ifdef HONEST
    .problem = &asynet_election_problem,
#endif
#ifdef OTHER_PROBLEM
    .problem = &asynet_mutual_exclusion_problem,
#endif
#ifdef CHATTER
    .messages = (const struct asynet_message_type[]){{"chat", on_chat, .background = !FOREGROUND}, {0}},
    .checks.measure = claim_plenty,
#endif
#ifdef EXCUSES
    .configure = excuse_early,
    .checks = {asynet_does_not_apply, NULL, asynet_does_not_apply, asynet_does_not_apply},
#endif
#ifdef BLINDS
    .checks.observe = look_again,
#endif
#ifdef QUITS
    .checks.observe = asynet_give_up,
#endif
#ifdef NAMESAKE
    .checks.properties = (const struct asynet_property[]){{"largest-uid-leads", "", approve, approve}, {0}},
#endif
#ifdef WAITS
    .model.timing = ASYNET_TIMED_ROUNDS,
    .timers = (const struct asynet_timer_type[]){{"alarm", wake}, {0}},
#endif
#ifdef USURPS
    .timers = (const struct asynet_timer_type[]){{"coup", usurp, .background = true}, {0}},
#endif
#ifdef CLAIMS_TIMING
    .model.timing = ASYNET_TIMEOUTS,
#endif
#ifdef OWN_F
    .settings = &settings_record,
    .configure = raise_f,
#endif
};
