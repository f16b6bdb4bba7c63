/* Reads the input as a history. What follows a form feed is its initial value. The three verdicts on it must
 * agree with the models' order of strength. */
#include <stdlib.h>
#include <string.h>

#include "history/check.h"
#include "history/formats/files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *bytes = memcpy(allocate(size + 1, 1), data, size);
    struct history history = {0};
    struct failure failure;
    struct history_doubts doubts;
    struct history_file file = {"input", bytes, size};
    char *feed = strchr(bytes, '\f');

    if (feed) {
        *feed = '\0';
        file = (struct history_file){"input", bytes, strlen(bytes), feed + 1};
    }

    bool valid = history_read(&history, &file, &doubts, &failure), stronger_holds = false;

    for (enum history_model model = 0; valid && model < HISTORY_MODELS; model++) {
        struct history_result result =
            history_check(&history, model, (struct history_budget){.work = 100000});

        if (stronger_holds && result.verdict == HISTORY_VIOLATED)
            abort();
        if (history_guess_initial(&history, &result) >= 0 && result.verdict != HISTORY_VIOLATED)
            abort();
        stronger_holds |= result.verdict == HISTORY_HOLDS;
        history_result_free(&result);
    }
    history_free(&history);
    free(bytes);
    return 0;
}
