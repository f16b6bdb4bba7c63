#include "algorithms/catalogue.h"

static const struct entry {
    const char *family;
    const struct asynet_algorithm *algorithm;
} entries[] = {
#define FAMILY(title) {title, NULL},
#define ALGORITHM(symbol) {NULL, &(symbol)},
#include "algorithms/families.def"
};

const struct asynet_algorithm *catalogue_at(size_t index, const char **family)
{
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        if (entries[i].family && family)
            *family = entries[i].family;
        if (entries[i].algorithm && !index--)
            return entries[i].algorithm;
    }
    return NULL;
}
