#include "tests/support.h"

#define BLOCK \
    "block() { awk -v n=$1 '/^```/ {inside = !inside && /^```python/ && ++seen == n; next} inside' \"$SOURCE/docs/tutorial.md\"; }\n"

Test(python, the_tutorials_bug_is_found_shrunk_repeated_in_namespaces_and_fixed)
{
    expect(0, BLOCK "block 1 >elect.py; asynet sweep ./elect.py --seeds 1000");

    json_t *finding = expect(1, "asynet explore ./elect.py --trace bug.jsonl --json").json, *word;
    const char *command = "";
    size_t i;

    assert_text(finding, "violated", "one-leader");
    /* Three starts, and two timers. */
    cr_assert_str_eq(expect(0, "grep -cE '\"event\":\"(start|timer|deliver)\"' bug.jsonl").out, "5\n");
    json_array_foreach (at(finding, "command"), i, word)
        command = text("%s '%s'", command, text_of(word));

    json_t *repeated = expect(1, "%s --net netns --json", command).json;

    cr_assert_str_eq(verdict(repeated, "one-leader"), "violated");
    assert_contains(
        expect(
            0, BLOCK
            "{ sed '/def on_uid/,$d; /set_timer/d' elect.py; block 2; } >fixed.py; asynet explore ./fixed.py")
            .out,
        "holds in all");
}
