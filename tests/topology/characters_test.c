/* Names with characters that a file format or a terminal would act on. */
#include "tests/support.h"

static const char right_to_left[] = {'\xe2', '\x80', '\xae', 0};

Test(characters, odd_characters_in_a_name_stay_text)
{
    struct shell run = expect(
        0,
        "printf 'a\\xef\\xbf\\xbf b\\xe2\\x80\\xaec' >f.edges\n"
        "asynet topology f.edges -o f.graphml --svg f.svg && asynet run spanning-tree -t f.edges --net sim --svg g.svg\n"
        "for f in f.graphml f.svg g.svg; do python3 -c 'import sys, xml.dom.minidom as m; m.parse(sys.argv[1])' $f || exit; done");

    assert_contains(run.out, "b?c");
    cr_assert_null(strstr(run.out, right_to_left));
}

Test(characters, a_terminal_gets_no_steering_character_and_a_pipe_gets_the_name)
{
    expect(0, "printf 'a\\tb \\xe2\\x80\\xaec' >f.tsv");
    for (const char *const *option = (const char *[]){"--format=edges", "--format=csv", "--format=json",
                                                      "--format=dot", "--dot=-", NULL};
         *option; option++) {
        const char *command = text("asynet topology f.tsv %s", *option);
        struct shell run =
            expect(0, "python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' %s </dev/null", command);

        assert_contains(run.out, "b ?c");
        cr_assert_null(strstr(run.out, right_to_left));
        assert_contains(expect(0, "%s", command).out, text("b %s", right_to_left));
    }
}
