/* The bytes of a value that its fields leave out: those between and after the members that have one. They may
 * be padding, or members without a field, and C cannot tell which. So in a user's algorithm they are saved,
 * sent and counted as state like any other. */
#ifndef ENGINE_VALUES_GAPS_H
#define ENGINE_VALUES_GAPS_H

#include "engine/values/value.h"

typedef void gap_visitor(void *context, char *bytes, size_t size);

/* At every depth, and in an order that depends only on what the fields hold. */
void gaps_visit(const struct asynet_record *record, const void *value, struct extent extent,
                gap_visitor *visit, void *context);
/* It also takes in what lies after the zero of a text, which value_hash() does not. */
uint64_t gaps_hash(const struct asynet_record *record, const void *value, struct extent extent,
                   uint64_t hash);

#endif
