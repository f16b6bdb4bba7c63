/* Topologies that are typed on the command line. */
#include "tests/support.h"

Test(typed, a_slip_in_a_typed_topology_is_no_graph)
{
    static const char *const slips[][2] = {
        {"ring6", "ring:6"},
        {"'ring 6'", "ring:6"},
        {"ring-6", "ring:6"},
        {"6", "ring:6"},
        {"grid4x4", "grid:4x4"},
        {"'Grid(4, 4)'", "grid:4x4"},
        {"rnig8", "ring:8"},
        {"smallworld-20,4,0.1", "small-world:20,4,0.1"},
        {"mynet", "no such file"},
        {"my-map.net", "cannot read"},
        {"maps/my-map", "cannot read"},
        {"'a->b'", "--directed"},
        {"'a<-b'", "--directed"},
        {"a--b", "one hyphen"},
        {"'a-b b-c'", "Commas part"},
        {"'a-b=5ms'", "--link"},
        {"a-b:5,b-c:7", "--link a-b:delay"},
        {"1-2:5,2-3:7", "--link"},
        {"scale-fre:9,2", "scale-free:N"},
    };

    for (size_t i = 0; i < COUNT_OF(slips); i++)
        assert_refused(text("asynet run spanning-tree --net sim -t %s", slips[i][0]), slips[i][1]);
    for (const char *const *meant =
             (const char *[]){"star-1,star-2", "a.net-b.net-c.net", "'Boston-New York-DC'", "'\"ring\"-6-7'",
                              "10.0.0.1-10.0.0.2-10.0.0.3", NULL};
         *meant; meant++)
        assert_integer(expect(0, "asynet topology %s --json", *meant).json, "nodes", 3);
}
