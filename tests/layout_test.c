#include "tests/support.h"

Test(layout, a_folder_includes_only_those_that_it_may)
{
    static const char *const rules[][2] = {
        {"include", "none"},
        {"base", "base"},
        {"channel", "base|channel"},
        {"history", "base|history"},
        {"net", "base|channel|net"},
        {"netns", "base|net|netns"},
        {"runtime", "base|channel|net|netns|runtime"},
        {"algorithms", "algorithms|history"},
        {"hosting", "base|history|hosting|net|runtime"},
    };

    for (size_t i = 0; i < COUNT_OF(rules); i++)
        cr_assert_str_empty(shell("cd \"$SOURCE\"; grep -rn '#include \"' %s | grep -vE '#include \"(%s)/'",
                                  rules[i][0], rules[i][1])
                                .out);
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

Test(layout, the_catalogue_in_the_docs_is_whole)
{
    const char *page = expect(0, "cat \"$SOURCE/docs/algorithms.md\"").out;
    const struct asynet_algorithm *algorithm;

    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++)
        assert_contains(page, text("| `%s` |", algorithm->name));
}
