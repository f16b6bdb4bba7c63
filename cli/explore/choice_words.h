/* What one choice is, in words and as JSON, before it is taken. */
#ifndef CLI_EXPLORE_CHOICE_WORDS_H
#define CLI_EXPLORE_CHOICE_WORDS_H

#include "drivers/sim/chooser.h"

extern const char *const choice_verbs[]; /* for each kind */

/* Without its draws or its crash. */
const char *choice_spell(const struct chooser *chooser, const struct choice *choice, struct arena *arena);
/* A new reference. */
json_t *choice_describe(const struct chooser *chooser, const struct choice *choice);

#endif
