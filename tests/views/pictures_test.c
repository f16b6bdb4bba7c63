#include "tests/support.h"

#define NASTY "</script><b>\"=1+1"
#define NASTY_GRAPH "-t 'a-\"</script><b>\"\"=1+1\"-\"=2+2\"'"

Test(pictures, past_its_limit_the_page_summarises_and_says_so)
{
    assert_contains(expect(0, "asynet run spanning-tree -t grid:51x51 --net sim --html run.html").err,
                    "sums up");
}

Test(pictures, a_name_stays_text_in_every_output)
{
    expect(0, "asynet run spanning-tree " NASTY_GRAPH " --net sim --svg run.svg --dot run.dot");
    for (const char *const *svg = (const char *[]){"cat run.svg", "dot -Tsvg run.dot", NULL}; *svg; svg++)
        assert_contains(
            expect(
                0,
                "%s | python3 -c 'import sys, xml.etree.ElementTree as x; print(*x.parse(sys.stdin).getroot().itertext())'",
                *svg)
                .out,
            " " NASTY " ");
    assert_contains(expect(0, "asynet topology " NASTY_GRAPH " --format csv").out,
                    "\n\"</script><b>\"\"=1+1\",'=2+2,");
    assert_contains(expect(0, "asynet sweep spanning-tree " NASTY_GRAPH " --vary 'root=a;=2+2' --csv").out,
                    "\n'=2+2,1,");
}
