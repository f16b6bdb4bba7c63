/* Reads the input as a history. The three verdicts on it must agree with the models' order of strength. */
#include <stdlib.h>
#include <string.h>

#include "history/check.h"
#include "history/files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *bytes = memcpy(allocate(size + 1, 1), data, size);
    struct history history = {0};
    struct failure failure;
    bool valid = history_read(&history, "input", bytes, size, &failure), stronger_holds = false;

    for (enum history_model model = 0; valid && model < HISTORY_MODELS; model++) {
        struct history_result result =
            history_check(&history, model, (struct history_budget){.work = 100000});

        if (stronger_holds && result.verdict == HISTORY_VIOLATED)
            abort();
        stronger_holds |= result.verdict == HISTORY_HOLDS;
        history_result_free(&result);
    }
    history_free(&history);
    free(bytes);
    return 0;
}
