/* The built-in algorithms. */
#ifndef ALGORITHMS_CATALOGUE_H
#define ALGORITHMS_CATALOGUE_H

#include <asynet/asynet.h>

#define FAMILY(title)
#define ALGORITHM(symbol) extern const struct asynet_algorithm symbol;
#include "algorithms/families.def"
#undef FAMILY
#undef ALGORITHM

/* From index 0 on, until NULL. `family` may be NULL. */
const struct asynet_algorithm *catalogue_at(size_t index, const char **family);

#endif
