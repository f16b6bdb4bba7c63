#include "tests/support.h"

#define INSTALL \
    "cmake --install \"$BUILD\" --prefix \"$PWD/some where\" >/dev/null; PATH=\"$PWD/some where/bin:$PATH\"\n"

Test(plugin, the_installed_program_runs_a_new_file_on_every_network)
{
    expect(0, INSTALL "asynet new mine");
    for (const char *const *net = (const char *[]){"sim", "udp", "netns", NULL}; *net; net++)
        assert_ok(expect(0, INSTALL "asynet run ./mine.c --net %s --json --trace t.jsonl", *net).json);
    expect(0, "asynet replay t.jsonl && asynet sweep ./mine.c --seeds 5 && asynet explain ./mine.c");
    assert_integer(expect(0, "asynet explore ./mine.c -t complete:4 --json").json, "outcomes", 16);
    assert_refused("asynet new mine", "exists already");
}

Test(plugin, a_shared_object_works_and_its_version_is_checked)
{
    const char *build =
        "asynet new mine; cc -shared -fPIC $(PKG_CONFIG_PATH=p/share/pkgconfig pkg-config --cflags asynet) mine.c -o mine.so";

    assert_ok(
        expect(0,
               "cmake --install \"$BUILD\" --prefix p >/dev/null; %s; asynet run ./mine.so --net sim --json",
               build)
            .json);
    assert_refused(
        text(
            "sed -i 's/ASYNET_INTERFACE 1/ASYNET_INTERFACE 99/' p/include/asynet/asynet.h; %s; asynet run ./mine.so",
            build),
        "built for version 99");
}

Test(plugin, a_compile_error_shows_the_compilers_message)
{
    assert_refused(
        "asynet new mine; sed -i 's/state->parent = from/state->parnet = from/' mine.c; TMPDIR=. asynet run ./mine.c",
        "parnet");
    assert_refused("echo 'int x;' >empty.c; TMPDIR=. asynet run ./empty.c",
                   "define `const struct asynet_algorithm asynet_algorithm`");
    cr_assert_str_eq(expect(0, "ls").out, "empty.c\nmine.c\n");
}

Test(plugin, a_handler_that_misbehaves_is_named_and_its_trace_is_kept)
{
    static const char *const cases[][2] = {{"crash", "its handler crashed"},
                                           {"loop", "its handler loops for ever"},
                                           {"bad-port", "it sent to port 7"}};

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (int real = 0; real < 2; real++) {
            const char *err =
                expect(3,
                       "rm -f t.jsonl; asynet run \"$DATA/faulty.c\" --set sin=%s --net %s --trace t.jsonl",
                       cases[i][0], real ? "udp" : "sim")
                    .err;

            assert_contains(err, text("node 1, on ping from 0: %s", cases[i][1]));
            assert_contains(expect(0, "processes_here asynet; asynet view t.jsonl && tail -n 2 t.jsonl").out,
                            "\"event\":\"deliver\"");
        }
}

Test(plugin, a_flood_is_stopped_and_named)
{
    assert_contains(expect(3, "asynet run \"$DATA/faulty.c\" --set sin=flood --net sim").err,
                    "node 1, on ping from 0: its handler floods");
    assert_contains(expect(3, "asynet run \"$DATA/faulty.c\" --set sin=multiply --net sim").err,
                    "on ping from 0: the network is flooded");
    assert_contains(expect(3, "asynet run \"$DATA/faulty.c\" --set sin=multiply --net udp").err,
                    "the network is flooded");
}

Test(plugin, a_member_that_no_field_declares_is_refused)
{
    assert_refused("asynet new mine; sed -i '/^struct search/a int forgotten;' mine.c; asynet run ./mine.c",
                   "leaves out a member");
}

Test(plugin, a_global_is_found_out)
{
    for (const char *const *command = (const char *[]){"run --net sim", "explore", "sweep", NULL}; *command;
         command++)
        assert_contains(expect(3, "asynet %s \"$DATA/faulty.c\" --set sin=global", *command).err,
                        "wrote to a global");
    assert_contains(expect(3, "asynet run \"$DATA/faulty.c\" --set sin=global --net udp").err,
                    "use no global");
}

Test(plugin, the_tutorial_finds_and_fixes_its_bug)
{
    const char *block =
        "block() { awk -v n=$1 '/^```/ {inside = !inside && /^```c/ && ++seen == n; next} inside' \"$SOURCE/docs/tutorial.md\"; }";

    assert_ok(
        expect(0, "%s; block 1 >elect.c; asynet run ./elect.c --delay 10ms --net sim --json", block).json);
    assert_contains(expect(1, "asynet explore ./elect.c").out, "asynet run ./elect.c");
    assert_contains(
        expect(
            0,
            "%s; { sed '/^static void on_uid/,$d' elect.c; block 2; sed '1,/^static void on_uid/d' elect.c | sed '1,/^}/d'; } | grep -v set_timer >fixed.c; asynet explore ./fixed.c",
            block)
            .out,
        "holds in all");
}

Test(install, the_manual_the_completions_and_the_deb_are_sound)
{
    struct shell page = expect(0, INSTALL "MANWIDTH=100 man --warnings -l some*/share/man/man1/asynet.1");

    cr_assert_str_empty(page.err);
    assert_contains(page.out, "--largest-component");
    cr_assert_str_eq(
        expect(0, ". some*/share/bash-completion/completions/asynet; COMP_WORDS=(asynet run) COMP_CWORD=2\n"
                  "_asynet asynet span run; echo $COMPREPLY; _asynet asynet --byz x; echo $COMPREPLY")
            .out,
        "spanning-tree\n--byzantine\n");
    assert_contains(
        expect(
            0,
            "zsh -fc 'compadd() { echo $@ }; words=(asynet sweep --) CURRENT=3; f() { . some*/share/zsh/site-functions/_asynet }; f'")
            .out,
        "--vary");
    assert_contains(
        expect(0,
               "cpack --config \"$BUILD/CPackConfig.cmake\" -B deb >&2 && dpkg-deb --field deb/*.deb Depends")
            .out,
        "libuv1");
    assert_contains(expect(0, "dpkg-deb --contents deb/*.deb").out,
                    "./usr/lib/python3/dist-packages/asynet/py.typed");
}
