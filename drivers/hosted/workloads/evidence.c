#include "drivers/hosted/workloads/evidence.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/units.h"

bool request_awaits(const struct request *request, const json_t *reply)
{
    return request->body && number_at(reply, "in_reply_to") == (double)request->number;
}

struct shown request_process(const struct request *request)
{
    struct shown shown;

    snprintf(shown.text, sizeof shown.text, "c%d at n%d", request->client, request->node);
    return shown;
}

void evidence_blame(struct evidence *evidence, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!evidence->flaw)
        evidence->flaw = format_text_list(format, arguments);
    va_end(arguments);
}

char *evidence_spell(const json_t *value)
{
    return value ? json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_SORT_KEYS)
                 : format_text("nothing");
}

void evidence_blame_value(struct evidence *evidence, const struct request *request, const json_t *value,
                          const char *why)
{
    char *text = evidence_spell(value);

    evidence_blame(evidence, "n%d answered the %s at %s with %.80s, %s", request->node,
                   text_at(request->body, "type"), show_duration(request->sent_us).text, text, why);
    free(text);
}

void evidence_judge_final(struct evidence *evidence, const struct request *request, char *shortage)
{
    struct final_reads *reads = &evidence->finals[request->node];

    if (shortage) {
        free(reads->shortage);
        reads->shortage = shortage;
        reads->wrong++;
    } else {
        reads->right++;
    }
}

void evidence_forget_finals(struct evidence *evidence)
{
    for (int32_t node = 0; evidence->finals && node < evidence->nodes; node++) {
        free(evidence->finals[node].shortage);
        evidence->finals[node] = (struct final_reads){0};
    }
}

void evidence_free(struct evidence *evidence)
{
    evidence_forget_finals(evidence);
    free(evidence->finals);
    free(evidence->flaw);
    free(evidence->elements.at);
    free(evidence->counter.in_doubt.at);
    free(evidence->keys.in_use);
    json_decref(evidence->ids);
    history_free(&evidence->history);
    transactions_free(&evidence->transactions);
}

bool evidence_wants_read(struct evidence *evidence, const struct request *request)
{
    return request->final || random_chance(&evidence->random, 0.5);
}

struct key_in_use evidence_draw_key(struct evidence *evidence, bool writes)
{
    struct key_space *keys = &evidence->keys;

    if (!keys->in_use) {
        keys->in_use = allocate((size_t)keys->count, sizeof *keys->in_use);
        for (int64_t key = 0; key < keys->count; key++)
            keys->in_use[key].key = key;
    }

    struct key_in_use *drawn = &keys->in_use[random_below(&evidence->random, keys->count)];

    if (writes && drawn->writes == keys->most_writes)
        *drawn = (struct key_in_use){drawn->key + keys->count};
    drawn->writes += writes;
    return *drawn;
}

bool read_whole_number(const json_t *json, int64_t *number)
{
    double real = json_real_value(json);

    *number = json_is_real(json) && fabs(real) < 0x1p53 ? (int64_t)real : json_integer_value(json);
    return json_is_integer(json) || (json_is_real(json) && (double)*number == real);
}
