#include "topology/formats/tables/matrix/caption.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "topology/formats/attributes.h"

#define PUNCTUATION " \t\"#*|,;:._/()[]"

/* A unit stands alone, or as in "(us)", "[us]", "in us" or "delay_us". In "over 60 seconds", "in us regions"
 * and "(US)" it is something else. */
static bool is_used_as_unit(const char *text, const char *word, size_t length)
{
    const char *after = word + length;
    bool is_first = word == text + strspn(text, PUNCTUATION), is_last = !after[strspn(after, PUNCTUATION)];
    bool ends_phrase = !isalpha((unsigned char)after[strspn(after, " _")]);

    if (length <= 2 && isupper((unsigned char)*word))
        return false;
    if (is_first && is_last)
        return true;
    if (strncmp(word, "us", length) == 0 && !ends_phrase)
        return false;
    return (word > text && strchr("([_", word[-1])) ||
           (word >= text + 3 && strncasecmp(word - 3, "in ", 3) == 0);
}

void caption_read(struct caption *caption, const char *text)
{
    static const char *const quantities[] = {"bandwidth", "throughput", "capacity", "kbps",    "mbps", "gbps",
                                             "distance",  "distances",  "km",       "miles",   "hops", "loss",
                                             "cost",      "costs",      "weight",   "weights", NULL};
    size_t length;

    for (const char *at = text; *(at += strspn(at, PUNCTUATION)); at += length) {
        char word[32];

        length = strcspn(at, PUNCTUATION);
        snprintf(word, sizeof word, "%.*s", (int)length, at);
        if (!caption->time_unit && time_unit_named(word) && is_used_as_unit(text, at, length))
            caption->time_unit = time_unit_named(word);
        if (!caption->other_quantity && text_find(word, quantities) >= 0)
            caption->other_quantity = quantities[text_find(word, quantities)];
        caption->names_delays |= TEXT_IS_ANY(word, "delay", "delays", "latency", "latencies", "rtt");
    }
}

bool caption_rules_out_delays(const struct caption *caption)
{
    return caption->other_quantity && !caption->time_unit && !caption->names_delays;
}
