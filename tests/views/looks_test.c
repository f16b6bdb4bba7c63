#include "engine/values/looks.h"

#include "tests/support.h"

struct state {
    asynet_port parent, upstream;
    enum { IDLE, BUSY, BOSS } role;
    int decision;
    int64_t waited_us, dist;
};

Test(looks, a_declared_look_wins_and_a_customary_name_serves_without_one)
{
    const struct asynet_record record = ASYNET_RECORD(
        struct state, ASYNET_FIELD(struct state, parent, ASYNET_PORT, .hidden = true),
        ASYNET_FIELD(struct state, upstream, ASYNET_PORT, .look = ASYNET_LOOK_PARENT),
        ASYNET_FIELD(struct state, role, ASYNET_ENUM, .labels = ASYNET_LABELS("idle", "busy", "boss"),
                     .look = ASYNET_LOOK_COLOUR, .chosen = BOSS),
        ASYNET_FIELD(struct state, decision, ASYNET_ENUM, .labels = ASYNET_LABELS("open", "commit")),
        ASYNET_FIELD(struct state, waited_us, ASYNET_DURATION, .look = ASYNET_LOOK_PROGRESS),
        ASYNET_FIELD(struct state, dist, ASYNET_MAYBE));
    json_t *looks = looks_to_json(&record);
    char spelt[256] = "";

    json_dumpb(looks, spelt, sizeof spelt - 1, JSON_COMPACT);
    json_decref(looks);
    cr_assert_str_eq(spelt,
                     "{\"parent\":\"upstream\","
                     "\"colour\":[{\"field\":\"role\",\"chosen\":\"boss\",\"when\":[\"busy\",\"boss\"]}],"
                     "\"caption\":[{\"field\":\"dist\"}],\"progress\":[{\"field\":\"waited_ms\"}]}");
    cr_assert_str_eq(looks_parent_field(&record)->name, "upstream");
    cr_assert_null(looks_parent_field(NULL));
}

/* The trace of an algorithm whose fields have other names, and one from before traces had looks. */
Test(looks, pictures_go_by_the_looks_of_a_trace_or_else_by_custom)
{
    static const char *const runs[][2] = {
        {"async-bfs", "dist 1"}, {"floodmax", "leader"}, {"token-mutex --until 30ms", "wanted"}};

    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const char *picture = expect(0, "asynet run %s --net sim --trace t --dot -", runs[i][0]).out;

        assert_contains(picture, text("xlabel=\"%s\"", runs[i][1]));
        cr_assert_str_eq(expect(0,
                                "sed -E 's/\"(parent|status|section)\":(null|\"[0-9a-z]+\")/\"\\1_2\":\\2/g; "
                                "1s/\"parent_2\":\"parent\"/\"parent\":\"parent_2\"/; "
                                "1s/\"field\":\"(status|section)\"/\"field\":\"\\1_2\"/g' t >renamed; "
                                "! cmp -s t renamed && asynet view renamed --dot -")
                             .out,
                         picture);
        cr_assert_str_eq(expect(0, "sed '1s/\"looks\"/\"other\"/' t | asynet view - --dot -").out, picture);
    }
}
