/* A node for Maelstrom's echo workload that costs little itself, so that asynet's own speed shows: it sets
 * off tokens that go round the nodes for ever. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/json.h"
#include "base/os/lines.h"

enum { TOKENS = 50 };

static char token[128];

static void answer(json_t *message)
{
    json_t *body = json_object_get(message, "body");
    json_t *reply =
        json_pack("{ss ss s{so sI sO*}}", "src", text_at(message, "dest"), "dest", text_at(message, "src"),
                  "body", "type", json_sprintf("%s_ok", text_at(body, "type")), "in_reply_to",
                  (json_int_t)integer_at(body, "msg_id"), "echo", json_object_get(body, "echo"));
    size_t self = strtoul(text_at(message, "dest") + 1, NULL, 10),
           nodes = json_array_size(json_object_get(body, "node_ids"));

    json_dumpf(reply, stdout, JSON_COMPACT);
    putchar('\n');
    if (nodes)
        snprintf(token, sizeof token, "{\"src\":\"n%zu\",\"dest\":\"n%zu\",\"body\":{\"type\":\"token\"}}",
                 self, (self + 1) % nodes);
    for (int i = 0; nodes && i < TOKENS; i++)
        puts(token);
    json_decref(reply);
    json_decref(message);
}

int main(void)
{
    static struct lines lines;

    for (; lines_fill(&lines, STDIN_FILENO); fflush(stdout))
        for (const char *line; (line = lines_next(&lines));)
            if (strstr(line, "\"token\""))
                puts(token);
            else
                answer(json_loads(line, 0, NULL));
    return 0;
}
