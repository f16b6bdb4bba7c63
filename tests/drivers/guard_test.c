/* Users' code that does what it must not. */
#include "tests/support.h"

static void write_sinner(const char *place, const char *sin)
{
    expect(0, "cat >sinner.c <<E\n#define PLACE %s\n#define SIN %s\n#include \"$DATA/unruly.c\"\nE", place,
           sin);
}

/* A shared object is built once, where a C file would be built by every command. */
static void build_sinner(const char *place, const char *sin)
{
    write_sinner(place, sin);
    expect(
        0,
        "cc -O2 -D_FORTIFY_SOURCE=2 -shared -fPIC -Wl,-z,now -I\"$SOURCE/include\" sinner.c -o sinner.so -lm");
}

static const char *const commands[] = {"run --net sim", "run --net udp", "run --net netns",
                                       "sweep",         "explore",       NULL};

Test(guard, a_handler_cannot_end_or_copy_the_process)
{
    static const char *const cases[][2] = {
        {"exit(0)", "called exit(0)"},
        {"exit(1)", "called exit(1)"},
        {"_exit(0)", "called _exit(0)"},
        {"_Exit(1)", "called _exit(1)"},
        {"fork()", "called fork"},
        {"execlp(\"true\", \"true\", NULL)", "called exec"},
        {"assert(system(\"true\") == 0)", "called system, popen"},
        {"assert(popen(\"true\", \"r\"))", "called system, popen"},
        {"posix_spawnp(NULL, \"true\", NULL, NULL, (char *[]){\"true\", NULL}, NULL)",
         "called system, popen or posix_spawn"},
        {"syscall(SYS_exit_group, 0)", "called _exit(0)"},
        {"abort()", "crashed: it called abort"}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        build_sinner("HANDLER", cases[i][0]);
        for (const char *const *command = commands; *command; command++)
            assert_contains(expect(3, "asynet %s ./sinner.so --json", *command).err,
                            text("step 3: node 1, on ping from 0: its handler %s", cases[i][1]));
    }
    write_sinner("HANDLER", "_exit(0)");
    expect(3, "asynet explore ./sinner.c --trace t.jsonl");
    assert_contains(expect(3, "asynet replay t.jsonl").err,
                    "step 3: node 1, on ping from 0: its handler called _exit");
}

Test(guard, nor_can_a_check)
{
    static const char *const cases[][2] = {{"CONFIGURE", "before the run: \"configure\""},
                                           {"OBSERVE", "on its start: the check \"observe\""},
                                           {"INVARIANT", "on its start: the check \"calm\""},
                                           {"AT_END", "after step 3: the check \"calm\""},
                                           {"MEASURE", "after step 3: the check \"measure\""}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        build_sinner(cases[i][0], "exit(0)");
        for (const char *const *command = commands; *command; command++) {
            struct shell run = expect(3, "asynet %s ./sinner.so", *command);

            assert_contains(run.err, text("%s: it called exit(0)", cases[i][1]));
            cr_assert_null(strstr(run.out, "✓"));
        }
    }
    write_sinner("AT_END", "exit(0)");
    assert_contains(expect(3, "CFLAGS=-DAS_PROBLEM asynet run ./sinner.c --net sim --max-messages 9").err,
                    "the check \"shared\": it called exit(0)");
    write_sinner("REPORT", "*(volatile int *)node = 1");
    assert_contains(expect(3, "asynet run ./sinner.c --net sim").err, "the check \"report\": it crashed");
}

Test(guard, a_sleep_does_not_outlast_the_timeout)
{
    build_sinner("HANDLER", "sleep(1000)");
    expect(0, "asynet run ./sinner.so --net sim --timeout 300ms --trace t.jsonl; test -s t.jsonl");
    assert_contains(expect(3, "asynet replay t.jsonl --timeout 300ms").err,
                    "had not returned when --timeout");
    for (const char *const *command =
             (const char *[]){"run --net udp --timeout 2s", "sweep --seeds 1 --timeout 300ms",
                              "explore --timeout 1s", NULL};
         *command; command++)
        assert_contains(
            expect(3, "asynet %s ./sinner.so", *command).err,
            "step 3: node 1, on ping from 0: its handler had not returned when --timeout ran out");
    build_sinner("AT_END", "pause()");
    assert_contains(expect(3, "asynet run ./sinner.so --net sim --timeout 300ms").err,
                    "the check \"calm\": it had not returned");
}

Test(guard, the_timeout_waits_for_the_allocator_but_not_for_a_blocked_call)
{
    static const char *const sins[] = {
        "for (void *volatile kept[64] = {0};;) { int i = rand() % 64; free(kept[i]); kept[i] = malloc(2000 + rand() % 9000); if (asynet_degree(node) < 0) break; }",
        "int ends[2]; assert(pipe(ends) == 0 && read(ends[0], ends, 1) == 1)"};

    for (size_t i = 0; i < COUNT_OF(sins); i++) {
        build_sinner("HANDLER", sins[i]);
        assert_contains(
            expect(3, "ASAN_OPTIONS=detect_leaks=0 asynet run ./sinner.so --net sim --timeout 100ms").err,
            "its handler had not returned when --timeout ran out");
    }
}

Test(guard, a_crash_is_told_by_its_cause)
{
    static const char *const cases[][2] = {{"assert(recurse(0))", "ran out of stack"},
                                           {"*(volatile int *)run = 1", "followed a null pointer"}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_sinner("HANDLER", cases[i][0]);
        assert_contains(expect(3, "ulimit -Ss 4096; asynet run ./sinner.c --net sim").err, cases[i][1]);
    }
}

Test(guard, only_configure_writes_to_the_settings)
{
    build_sinner("HANDLER", "((struct settings *)asynet_settings(node))->shared ^= 1");
    for (const char *const *command = commands; *command; command++)
        assert_contains(expect(3, "asynet %s ./sinner.so --json", *command).err,
                        "step 3: node 1, on ping from 0: unruly wrote to its settings");
    build_sinner("OBSERVE", "((struct settings *)asynet_settings(asynet_node(run, 0)))->shared++");
    assert_contains(expect(3, "asynet run ./sinner.so --net sim").err,
                    "the check \"observe\": unruly wrote to its settings");
    build_sinner("CONFIGURE", "((struct settings *)asynet_settings(asynet_node(run, 0)))->shared++");
    expect(0, "asynet run ./sinner.so --net sim");
}

Test(guard, an_endless_run_is_not_told_to_wait_longer)
{
    build_sinner("HANDLER", "asynet_send_all(node, 0, NULL)");

    const char *error = expect(3, "asynet run ./sinner.so --net sim --timeout 500ms").err;

    assert_contains(error, "a message that is always answered");
    cr_assert_null(strstr(error, "raise --timeout"));
}

Test(guard, what_it_prints_stays_out_of_the_result)
{
    for (const char *const *place = (const char *[]){"HANDLER", "CONFIGURE", "AT_END", NULL}; *place;
         place++) {
        build_sinner(*place, "printf(\"chatter %d\", 1); assert(write(1, \"noise\", 5) == 5)");
        for (const char *const *command = commands; *command; command++) {
            struct shell run = expect(0, "asynet %s ./sinner.so --json%s", *command,
                                      strcmp(*command, "sweep") == 0 ? " --seeds 1" : "");

            cr_assert(json_is_object(run.json), "%s", run.out);
            assert_contains(run.err, "chatter 1");
            assert_contains(run.err, "noise");
        }
    }
}

Test(guard, a_search_of_an_impure_file_is_no_proof)
{
    static const char *const cases[][2] = {
        {"FILE *file = fopen(\"none\", \"r\"); assert(!file)", "calls fopen"},
        {"assert(rand() >= 0)", "calls rand"},
        {"errno = 0", "uses errno"},
        {"if (!node) printf(\"lost\\n\")", "calls printf or puts"},
        {"static _Thread_local volatile int calls; calls++", "has a thread-local variable"}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        build_sinner("HANDLER", cases[i][0]);
        assert_contains(expect(0, "asynet run ./sinner.so --net sim").err, cases[i][1]);

        json_t *result = expect(0, "asynet explore ./sinner.c --timeout 500ms --json").json;

        assert_integer(result, "exhaustive", false);
        assert_contains(expect(0, "asynet explore ./sinner.so --timeout 500ms").err, cases[i][1]);
    }
    build_sinner("HANDLER",
                 "char t[9]; snprintf(t, 9, \"%g\", sqrt(asynet_uid(node))); assert(atoi(t) == 1)");
    for (const char *const *file = (const char *[]){"c", "so", NULL}; *file; file++)
        assert_contains(expect(0, "asynet explore ./sinner.%s", *file).out, "holds in all");
}

Test(guard, a_static_is_found_out_even_if_it_ends_as_it_began)
{
    build_sinner("HANDLER", "static volatile bool odd; odd = !odd");
    for (const char *const *command = commands; *command; command++)
        assert_contains(expect(3, "asynet %s ./sinner.so -t star:3", *command).err,
                        "wrote to a global or static");
    build_sinner("AT_END", "static volatile bool odd; odd = !odd");
    assert_contains(expect(3, "asynet explore ./sinner.so").err,
                    "the check \"calm\": unruly wrote to a global");
    build_sinner("REPORT", "static char line[9]; strcpy(line, \"fine\"); asynet_say(run, \"%s\", line)");
    assert_contains(expect(0, "asynet run ./sinner.so --net sim").out, "fine");
}

Test(guard, a_flood_stays_within_the_memory_of_a_search)
{
    static const char *const floods[] = {"for (;;) asynet_send_all(node, 0, NULL)",
                                         "for (;;) asynet_append(asynet_state(node), NULL)",
                                         "for (;;) asynet_scratch(node, 1000, 1000)"};

    for (size_t i = 0; i < COUNT_OF(floods); i++) {
        build_sinner("HANDLER", floods[i]);
        assert_contains(expect(3, "asynet explore ./sinner.so --memory 20").err,
                        "node 1, on ping from 0: its handler floods");
    }
    build_sinner("HANDLER", "for (int i = 0; i < 20000; i++) asynet_append(asynet_state(node), NULL); "
                            "asynet_send_all(node, 0, NULL)");
    assert_contains(
        expect(0, "{ asynet explore ./sinner.so --memory 20 --timeout 100s || (($? == 3)); } 2>&1").out,
        "outgrew --memory");
}

Test(guard, a_search_fails_if_it_loses_a_worker)
{
    assert_contains(expect(3, "asynet explore spanning-tree -t grid:6x6 --jobs 2 --timeout 100s & search=$!\n"
                              "await pgrep -P $search >worker; kill -9 $(<worker); wait $search")
                        .err,
                    "a worker was killed by SIGKILL");
}

Test(guard, a_kill_during_the_compilation_leaves_no_file)
{
    expect(
        0,
        "asynet new mine; mkdir tmp; printf '%%s\\n' 'touch \"$TMPDIR/cc.s\" begun; exec sleep 100' >slow\n"
        "TMPDIR=$PWD/tmp CC='sh slow' asynet run ./mine.c & await test -e begun; kill -9 $!\n"
        "is_empty() { [[ -z $(ls tmp) ]]; }; await is_empty");
}
