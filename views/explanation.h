/* What `explain` and `list` say of algorithms, on standard output. */
#ifndef VIEWS_EXPLANATION_H
#define VIEWS_EXPLANATION_H

#include <asynet/asynet.h>
#include <jansson.h>

/* A new reference to what `explain --json` prints. */
json_t *explanation_describe(const struct asynet_algorithm *algorithm);
void explanation_print(const struct asynet_algorithm *algorithm, bool as_json);
/* The JSON of `asynet list`, by families. */
void explanation_print_list(const json_t *list);

#endif
