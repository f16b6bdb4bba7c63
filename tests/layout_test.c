#include "engine/trace/events.h"
#include "tests/support.h"

Test(layout, a_folder_includes_only_those_that_it_may)
{
    static const char *const rules[][2] = {
        {"include", "none"},
        {"base", "base/"},
        {"topology", "(base|topology)/"},
        {"channel", "(base|channel)/"},
        {"history", "(base|history)/"},
        {"engine", "base/[a-z]+\\.h|topology/[a-z]+\\.h|channel/|net/shaper|engine/"},
        {"algorithms", "(algorithms|history)/"},
        {"net", "(base|channel|topology|net)/"},
        {"netns", "(base|topology|net|netns)/"},
        {"drivers", "(base|topology|channel|history|engine|net|netns|drivers)/"},
        {"views", "(base|topology|history|engine|views)/"},
    };

    for (size_t i = 0; i < COUNT_OF(rules); i++)
        cr_assert_str_empty(shell("cd \"$SOURCE\"; grep -rn '#include \"' %s | grep -vE '#include \"(%s)'",
                                  rules[i][0], rules[i][1])
                                .out);
}

Test(layout, no_folder_is_crowded)
{
    const char *crowded =
        expect(
            0,
            "cd \"$SOURCE\"; find algorithms base channel cli drivers engine history include net netns topology views"
            " -name '*.[ch]' -printf '%%h\\n' | sort | uniq -c | awk '$1 > 16 {print} END {exit NR < 20}'")
            .out;

    cr_assert_str_empty(crowded, "%s", crowded);
}

Test(layout, no_two_files_call_each_other)
{
    expect(
        0,
        "\"$DATA/circles.sh\" \"$BUILD\"/lib{base,topology,channel,history,engine,algorithms,net,netns,drivers,views,cli}.a");
    expect(
        1,
        "echo 'void b(void); void a(void) { b(); }' >a.c; tr ab ba <a.c >b.c; cc -c a.c b.c; ar r c.a a.o b.o; \"$DATA/circles.sh\" c.a");
}

Test(layout, the_simulator_needs_no_process_signal_or_socket)
{
    const char *imports = expect(0, "nm -uj \"$BUILD/asynet-alone\" | sed 's/@.*//; s/.*/ & /'").out;

    assert_contains(imports, " json_pack ");
    for (const char *const *name =
             (const char *[]){"fork", "signal", "sigaction", "kill", "socket", "dlopen", "setitimer", NULL};
         *name; name++)
        cr_expect_null(strstr(imports, text(" %s ", *name)), "it calls %s", *name);
    /* The node of each step, and for a chosen one, how many were possible. */
    cr_assert_str_eq(expect(0, "\"$BUILD/asynet-alone\"").out,
                     " 0 1 2 1 2 2 1: ok\n 0/1 1/1 2/1 2/2 1/2 0/2 1/1: ok\n");
}

Test(layout, only_the_world_writes_the_world)
{
    const char *compile =
        "cc -fsyntax-only -Werror -D_GNU_SOURCE -DASYNET_VERSION='\"\"' -DREAD_ONLY=const -I. -Iinclude "
        "$(pkg-config --cflags libuv jansson libsodium libxxhash)";

    expect(
        0,
        "cd \"$SOURCE\"; files=$(grep -rlE 'world(\\.|->)' --include='*.c' engine drivers views cli --exclude-dir=world)\n"
        "! grep -rE 'world(\\.|->)stepper|world/inside' engine drivers views cli --exclude-dir=world && %s $files",
        compile);
    assert_contains(expect(1, "cd \"$SOURCE\"; %s engine/world/world.c", compile).err, "read-only");
}

/* Tables of pointers lie in .data.rel.ro, which is read-only once the program is loaded. */
Test(layout, algorithms_have_no_writable_globals)
{
    const char *symbols =
        expect(
            0,
            "objdump -t \"$BUILD/libalgorithms.a\" | grep -w O | grep -v -e odr_asan -e '\\.data\\.rel\\.ro'")
            .out;

    assert_contains(symbols, ".rodata");
    for (const char *const *section = (const char *[]){" .data", " .bss", " .tdata", " .tbss", "*COM*", NULL};
         *section; section++)
        cr_assert_null(strstr(symbols, *section), "%.200s", strstr(symbols, *section));
}

Test(layout, algorithms_call_only_the_runtime_and_pure_functions)
{
    const char *others =
        expect(
            0,
            "cd \"$BUILD\"; comm -23 <(nm -uj libalgorithms.a | sort -u) <(nm -j --defined-only libalgorithms.a | sort -u) | grep -vE '"
            "^(asynet_|history_|__asan_|__ubsan_|__ctype_|__stack_chk|_GLOBAL_|mem|str|__(mem|str|v?snprintf).*_chk)|"
            "^(arena_free|qsort|v?snprintf|l?l?abs|fabs|fmax|fmin|l?l?round|ceil|floor|ilogb|ldexp|log2?|log10|pow|sqrt|tolower|)$|:$'; true")
            .out;

    cr_assert_str_empty(others, "%s", others);
}

Test(layout, the_docs_name_every_fault_and_event)
{
    const char *running = expect(0, "cat \"$SOURCE/docs/running.md\"").out;
    const char *traces = expect(0, "cat \"$SOURCE/docs/traces.md\"").out;

    for (const struct fault_kind *kind = fault_kinds; kind->name; kind++)
        assert_contains(running, text("`%s", kind->name));
    for (int kind = 0; kind < EVENT_KINDS; kind++)
        assert_contains(traces, text("`%s`", event_types[kind].name));
}

Test(layout, the_catalogue_in_the_docs_is_whole)
{
    const char *page = expect(0, "cat \"$SOURCE/docs/algorithms.md\"").out;
    const struct asynet_algorithm *algorithm;

    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++)
        assert_contains(page, text("| `%s` |", algorithm->name));
}
