/* What was made with a release, or for it, goes on working. data/release-0.1 holds that release's headers,
 * its example, and what it wrote for the runs in `commands`. Never write those again with a later version. */
#include "base/text.h"
#include "tests/support.h"

#define RELEASE "\"$DATA/release-0.1\""

static const char *verdicts_of(const json_t *result)
{
    const char *verdicts = "";
    size_t i;
    json_t *property;

    json_array_foreach (at(result, "properties"), i, property)
        verdicts = text("%s %s:%s", verdicts, text_at(property, "name"), text_at(property, "verdict"));
    return verdicts;
}

/* Members may be added, and the words of a verdict mended. */
static void assert_same_result(const json_t *now, json_t *then, const char *name)
{
    const char *key;
    json_t *value;

    cr_assert_gt(json_object_size(then), 10);
    json_object_foreach (then, key, value)
        if (!TEXT_IS_ANY(key, "properties", "repeat", "settings"))
            cr_expect(json_equal(value, at(now, "%s", key)), "%s: \"%s\" has changed", name, key);
    json_object_foreach (at(then, "settings"), key, value)
        cr_expect(json_equal(value, at(now, "settings.%s", key)), "%s: the setting %s has changed", name,
                  key);
    cr_expect_str_eq(verdicts_of(now), verdicts_of(then));
}

Test(promises, released_runs_give_the_same_results_and_their_traces_replay)
{
    char *commands = (char *)text("%s", expect(0, "cat " RELEASE "/commands").out);
    int count = 0;

    for (char *options; (options = strsep(&commands, "\n")) && *options; count++) {
        const char *name = strsep(&options, " ");
        json_t *then = expect(0, "cat " RELEASE "/%s.json", name).json;
        int status = !flag_at(then, "ok");

        assert_same_result(expect(status, "asynet run %s --net sim --json", options).json, then, name);
        assert_same_result(expect(status, "asynet replay " RELEASE "/%s.trace --json", name).json, then,
                           name);
        expect(0, "asynet view " RELEASE "/%s.trace --html page.html --svg picture.svg", name);
    }
    cr_assert_geq(count, 7);
    assert_ok(expect(0, "asynet replay " RELEASE "/namespaces.trace --json").json);
    assert_contains(expect(1, "asynet replay " RELEASE "/explored.trace").out, "✗ agreement");
}

Test(promises, a_file_and_a_shared_object_made_for_a_release_still_run)
{
    expect(0, "cp " RELEASE "/my_tree.c . && cc -shared -fPIC -I" RELEASE "/include -o my_tree.so my_tree.c");
    for (const char *const *file = (const char *[]){"./my_tree.c", "./my_tree.so", NULL}; *file; file++) {
        assert_ok(expect(0, "asynet run %s -t ring:4 --json", *file).json);
        assert_integer(expect(0, "asynet explore %s -t complete:4 --json", *file).json, "outcomes", 16);
    }
}
