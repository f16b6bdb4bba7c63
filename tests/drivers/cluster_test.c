#include "tests/support.h"

#define RANKS "port=$(free_port); rank() { asynet node \"${@:2}\" --coordinator $port --rank $1; }\n"

/* Each rank has a network namespace of a lab, and a time namespace whose clock is off by days. */
Test(cluster, mpirun_runs_ranks_in_namespaces_across_lossy_links)
{
    json_t *result =
        expect(
            0,
            "head -c 32 /dev/urandom | base64 >key\n"
            "asynet lab -t line:4 --delay 2ms --loss 15%% -- mpirun --allow-run-as-root --oversubscribe -n 4 sh -c '"
            "exec asynet exec $OMPI_COMM_WORLD_RANK -- unshare --time --fork --monotonic ${OMPI_COMM_WORLD_RANK}00000 "
            "asynet node async-bfs -t grid:4x4 --coordinator n0:7000 --key-file key --json --trace t.jsonl' | tee real")
            .json;

    assert_ok(result);
    assert_text(result, "net", "hosts");
    assert_integer(result, "nodes.15.dist", 6);
    cr_assert_gt(integer(result, "wire.retransmissions"), 0);
    expect(0, "asynet replay t.jsonl --json | cmp - real");
}

Test(cluster, takes_its_rank_from_slurm_and_leaves_real_time_undecided)
{
    json_t *result =
        expect(
            0,
            "port=$(free_port); for r in 3 2 1 0; do SLURM_PROCID=$r SLURM_NTASKS=4 asynet node shared-memory -t complete:3 --coordinator $port --json & ranks+=($!); done\n"
            "for r in ${ranks[@]}; do wait $r || exit; done")
            .json;

    cr_assert_str_eq(verdict(result, "linearizable"), "undecided");
    assert_integer(result, "facts.sequential", true);
}

Test(cluster, planned_faults_and_lost_messages_end_the_run)
{
    const char *run = "spanning-tree -t ring:4 --channel raw --at '0ms crash 1' --at '0ms drop 3-2' --json";

    assert_violates(
        expect(1, RANKS "rank 1/2 %1$s & rank 0/2 %1$s; status=$?; wait $! && exit $status", run).json,
        "spanning-tree");
}

Test(cluster, a_rank_that_never_comes_or_dies_is_named_and_all_exit)
{
    const char *err =
        expect(
            0, RANKS
            "rank 1/4 spanning-tree --timeout 30s 2>1.err & rank 0/4 spanning-tree --timeout 3s; (($? == 3)) && ! wait $! && cat 1.err >&2")
            .err;

    assert_contains(strchr(err, '\n'), "ranks 2, 3 never came");
    err =
        expect(
            0, RANKS
            "run='spanning-tree --delay 100s --timeout 8s'; rank 1/3 $run & one=$!; rank 0/3 $run --watch >seen & zero=$!\n"
            "asynet node $run --coordinator $port --rank 2/3 & await grep -q sends seen; kill -9 $!; ! wait $zero && ! wait $one")
            .err;
    assert_contains(err, "rank 2, at 127.0.0.1");
}

Test(cluster, refuses_ranks_that_disagree_and_an_open_port_without_a_key)
{
    assert_refused(RANKS
                   "rank 1/2 spanning-tree --seed 2 & rank 0/2 spanning-tree; status=$?; wait; exit $status",
                   "rank 1 has another algorithm, topology, options");
    assert_refused("unshare -rn asynet node spanning-tree --coordinator 10.0.0.1:7000 --rank 0/2",
                   "--key-file");
    assert_refused("env -i \"$BUILD/asynet\" node spanning-tree --coordinator 7000", "--rank");
}
