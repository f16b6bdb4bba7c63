#include "base/numbers.h"
#include "drivers/sim/agenda.h"
#include "tests/support.h"

/* Near delays land in the middle of a batch, and far ones on every level. */
Test(agenda, gives_entries_by_time_and_then_as_they_were_added)
{
    for (uint64_t seed = 1; seed <= 40; seed++) {
        struct random random = {seed};
        struct agenda *agenda = allocate(1, sizeof *agenda);
        struct entry entry = {.number = -1}, previous = entry;
        int64_t added = 0, taken = 0;
        bool in_order = true;

        do {
            in_order &= entry.time_us != previous.time_us ? entry.time_us > previous.time_us
                                                          : entry.number >= previous.number;
            for (int64_t more = taken ? random_below(&random, 3) : 500; more-- && added < 10000;) {
                int64_t span_us = INT64_C(1) << (random_chance(&random, 0.9) ? seed % 16 : seed);

                agenda_add(agenda,
                           (struct entry){entry.time_us + random_below(&random, span_us), .number = added++});
            }
            previous = entry;
        } while (agenda_take(agenda, &entry) && ++taken);
        cr_assert(in_order && taken == added, "seed %d", (int)seed);
        agenda_free(agenda);
        free(agenda);
    }
}

/* The counts are those of channels that are never packed. */
Test(simulator, a_network_whose_channels_are_packed_runs_the_same)
{
    json_t *result = expect(0, "asynet run spanning-tree -t torus:112x112 --net sim --loss 10%% --summary "
                               "--at '60ms restart 113' --at '100ms partition 0,1,2' --at '150ms heal'")
                         .json;

    assert_integer(result, "wire.datagrams", 112041);
    assert_integer(result, "wire.bytes", 2516704);
    assert_integer(result, "wire.retransmissions", 21376);
}

/* It is large enough for the lookahead, and for messages that are cut from blocks. */
Test(simulator, a_large_network_with_queues_on_its_arcs_runs_the_same)
{
    assert_integer(expect(0, "asynet run async-bfs -t torus:101x100 --net sim --summary").json, "messages",
                   63505);
}
