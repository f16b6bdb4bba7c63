#include "tests/support.h"

/* AddressSanitizer reserves terabytes. */
#ifdef __SANITIZE_ADDRESS__
#define GRADE "\"$SOURCE/examples/grade\" --memory 0"
#else
#define GRADE "\"$SOURCE/examples/grade\""
#endif

Test(python, a_script_runs_sweeps_and_searches)
{
    cr_assert_str_eq(
        expect(0, "PYTHONPATH=\"$SOURCE/python\" /usr/bin/python3 \"$DATA/python/script.py\"").out, "done\n");
}

Test(python, each_submission_costs_only_its_own_row)
{
    const char *marks =
        expect(
            0,
            "mkdir class; cp \"$SOURCE/examples/my_tree.c\" class/good.c; cp \"$DATA/python/tree.py\" class/good.py; cd class\n"
            "spoil() { sed \"s|^        self.parent = None|&; $2|\" good.py >$1; }\n"
            "sed 's/but=sender, //; s/^            self.send_all(\"search\", depth=self.depth)/&\\n&/' good.py >chatty.py\n"
            "spoil =forks.py 'import os, signal; [os.fork() or signal.pause() for _ in range(99)]'\n"
            "cp good.py UP.PY\n"
            "spoil loops.py 'any(n for n in iter(int, 1))'\n"
            "spoil writes.py \"open('$PWD/good.py', 'w')\"\n"
            "sed 's/^    if (asynet_is_root(node))$/    *(volatile int *)0 = 0;\\n&/' good.c >crashes.c\n"
            "cd ..; " GRADE " class -t ring:5 --seeds 3 --search complete:3 | tee marks.csv")
            .out;

    assert_contains(marks, "\ngood.c,C,pass,3,");
    assert_contains(marks, "\ngood.py,Python,pass,3,");
    assert_contains(marks, "\nchatty.py,Python,fail,0,,max-messages: ");
    assert_contains(marks, "\n'=forks.py,Python,error,0,");
    assert_contains(marks, "BlockingIOError");
    assert_contains(marks, "\ncrashes.c,C,error,0,");
    assert_contains(marks, "\nUP.PY,Python,error,0,,\"it was not marked");
    assert_contains(marks, "\nloops.py,Python,error,0,");
    assert_contains(marks, "\nwrites.py,Python,error,0,");
    assert_contains(
        expect(1, "eval \"$(grep ^chatty marks.csv | sed 's/.*,asynet/asynet/' | tr -d '\\r')\"").out,
        "✗ max-messages");
    assert_contains(expect(1, GRADE " class -t ring:0").err, "ring:0");
}

Test(python, a_search_that_outlasts_the_limit_is_unproved)
{
    assert_contains(expect(0, "mkdir class; cp \"$DATA/python/tree.py\" class\n" GRADE
                              " class -t line:2 --seeds 1 --search complete:8 --limit 6")
                        .out,
                    "\ntree.py,Python,unproved,");
}
