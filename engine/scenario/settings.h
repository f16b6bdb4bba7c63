/* An algorithm's settings, from text. */
#ifndef ENGINE_SCENARIO_SETTINGS_H
#define ENGINE_SCENARIO_SETTINGS_H

#include "engine/scenario/setup.h"

enum { SETTING_FILE_LIMIT = 16 << 20 };

/* The bytes of a file and then a zero, for the caller to free; NULL after a failure. */
typedef char *file_reader(const char *path, size_t limit, size_t *size, struct failure *failure);

bool settings_reset(struct setup *setup, struct failure *failure);
/* NAME=VALUE. It is remembered in the setup, with the text of an @FILE in its place. `read_file` may be NULL.
 */
bool settings_assign(struct setup *setup, const char *assignment, file_reader *read_file,
                     struct failure *failure);
/* One that was remembered so, to the letter. */
bool settings_restore(struct setup *setup, const char *assignment, struct failure *failure);

/* The one that users can set under this name, or NULL. */
const struct asynet_field *settings_find(const struct asynet_algorithm *algorithm, const char *name,
                                         struct arena *arena);

/* As users spell them: hold-back, and yes|no. */
const char *setting_name(const struct asynet_field *field, struct arena *arena);
const char *setting_values(const struct asynet_field *field, struct arena *arena);

/* The index of `text` in a list that ends with NULL, in any letter case. */
bool parse_choice(const char *text, const char *const *choices, int *index, struct failure *failure);

#endif
