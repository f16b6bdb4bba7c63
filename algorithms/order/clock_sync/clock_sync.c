/* NTP's exchange of four stamps. The root is the server, and every other node sets its time by it. */
#include "algorithms/order/clock_sync/state.h"

static void ask(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);

    if (asynet_is_root(node))
        return;
    asynet_send(node, asynet_port_to(node, asynet_root(node)), REQUEST,
                &(struct request){.t1 = asynet_clock(node)});
    if (++state->requests < settings->exchanges)
        asynet_set_timer(node, NEXT_EXCHANGE, settings->period_us);
}

static void on_request(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct request *request = body;
    int64_t now = asynet_clock(node); /* a handler takes no time, so t2 and t3 are the same */

    asynet_send(node, from, REPLY, &(struct reply){.t1 = request->t1, .t2 = now, .t3 = now});
}

static void on_reply(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);
    const struct reply *reply = body;
    int64_t t1 = reply->t1, t2 = reply->t2, t3 = reply->t3, t4 = asynet_clock(node);

    state->offset_us = ((t2 - t1) + (t3 - t4)) / 2;
    state->round_trip_us = (t4 - t1) - (t3 - t2);
    asynet_note(node, ADJUST, &(struct estimate){state->offset_us, state->round_trip_us, t1});
}

static void configure(struct asynet_run *run, void *settings)
{
    asynet_id server = asynet_root_of(run);

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (id != server && asynet_port_to(asynet_node(run, id), server) == ASYNET_NO_PORT) {
            asynet_refuse(run,
                          "node %s has no link to the time server, %s; take a star or a complete graph, or "
                          "name another server with --root",
                          asynet_name(run, id), asynet_name(run, server));
            return;
        }
}

const struct asynet_algorithm clock_sync = {
    .name = "clock-sync",
    .summary = "NTP's four stamps: each clock is set by the root's, to within half a round trip",
    .idea =
        "A client stamps its request with t1. The server stamps its arrival with t2 and the reply with t3, "
        "which comes back at t4. Supposing that both ways took as long, the server is ahead by "
        "((t2 - t1) + (t3 - t4)) / 2. If they did not, that is wrong by half their difference, which no "
        "stamp can show. Clocks drift apart again, so the exchange is repeated.",
    .cost =
        "2 messages an exchange. The error is at most half the round trip, plus the drift since the request.",
    .source = "Mills, the Network Time Protocol, as in Nitin Vaidya's CS 425 lectures",
    .sample = "star:4",
    .model = {ASYNET_UNDIRECTED, ASYNET_ASYNCHRONOUS,
              ASYNET_CRASHES | ASYNET_RESTARTS | ASYNET_PARTITIONS | ASYNET_RAW_CHANNEL,
              "every node has a link to the root"},
    .state = &state_record,
    .settings = &settings_record,
    .messages = (const struct asynet_message_type[]){[REQUEST] = {"request", on_request, &request_record},
                                                     [REPLY] = {"reply", on_reply, &reply_record},
                                                     {0}},
    .timers = (const struct asynet_timer_type[]){[NEXT_EXCHANGE] = {"next-exchange", ask}, {0}},
    .notes = (const struct asynet_note_type[]){[ADJUST] = {"adjust", &estimate_record}, {0}},
    .configure = configure,
    .start = ask,
    .checks = {.properties = clock_sync_properties,
               .measure = clock_sync_measure,
               .report = clock_sync_report},
    .experiments =
        (const struct asynet_experiment[]){
            {"Where both ways take as long, any offset is found exactly.",
             "-t star:3 --delay 60ms --clock 1:offset=400ms --clock 2:offset=-3s", NULL,
             "Every clock is within"},
            {"Asymmetric delays skew a perfect clock, unseen: nodes 1 and 2 measure the same round trip.",
             "-t star:3 --delay 60ms --link 1-0:delay=110ms,oneway --link 0-1:delay=10ms,oneway", NULL,
             "(110 ms - 10 ms) / 2 = 50 ms"},
            {"A clock that gains 5% runs away between exchanges, and each one pulls it back.",
             "-t star:3 --delay 10ms --clock 1:drift=50000ppm --set exchanges=3 --set period=1s", NULL,
             "Node 1 drifts by 50 ms from one exchange to the next"},
            {0}},
};
