/* A value whose members no table can foresee, as in Python. It is a JSON object in one canonical form, kept
 * in a list of bytes, and so it is copied, hashed and sent like any other value.
 *
 * A record that has a document shows as that document. Its other fields are copies of some members, for the
 * checks and the pictures that need a type. What JSON lacks is written {"$": KIND, "is": CONTENTS}, and shows
 * as its contents. */
#ifndef ENGINE_VALUES_DOCUMENT_H
#define ENGINE_VALUES_DOCUMENT_H

#include <jansson.h>

#include "engine/values/value.h"

/* `members` has no size, and names those that are foreseen: they show first and in that order, and each may
 * be forgeable or stable, or have labels. */
struct asynet_field document_field(const struct asynet_record *members, size_t offset);

static inline bool field_is_document(const struct asynet_field *field)
{
    return field->type == ASYNET_BYTE && field->record && !field->record->size;
}

const struct asynet_field *record_document(const struct asynet_record *record); /* or NULL */

/* The canonical form, for the caller to free. */
char *document_spell(const json_t *object);
/* The text of a fresh value is "{}". */
struct items document_text(const struct asynet_field *field, const void *value);
void document_write(const struct asynet_field *field, void *value, const char *text, size_t size);

/* Gives a fresh value the stable members of another. */
void document_copy_stable(const struct asynet_field *field, void *value, const void *source);

/* A new reference. */
json_t *document_show(const struct asynet_field *field, const void *value);
/* Without its tag, if it has one. The reference is borrowed. */
json_t *document_contents(json_t *member);

/* Replaces each integer and boolean within the forgeable members. */
void document_forge(const struct asynet_field *field, void *value, int64_t (*lie)(void *context),
                    void *context);

#endif
