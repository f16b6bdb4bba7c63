#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <wchar.h>

#include "base/numbers.h"

enum { BROKEN = 0xfffd };

/* Returns the length of the first character. A byte that is no UTF-8 is one that is BROKEN. */
static size_t decode(const char *text, wchar_t *character)
{
    size_t length = mbrtowc(character, text, strnlen(text, 4), &(mbstate_t){0});

    if (length <= 4)
        return length;
    *character = BROKEN;
    return 1;
}

char *text_trim(char *text)
{
    text += strspn(text, " \t\r\n");
    for (size_t length = strlen(text); length && strchr(" \t\r\n", text[length - 1]); length--)
        text[length - 1] = '\0';
    return text;
}

char *text_split(char **rest, const char *separators)
{
    char *piece = *rest, *at = piece;

    if (!piece)
        return NULL;
    for (bool quoted = false; *at && (quoted || !strchr(separators, *at)); at++)
        quoted ^= *at == '"';
    *rest = *at ? at + 1 : NULL;
    *at = '\0';
    return text_trim(piece);
}

char *text_unquote(char *text)
{
    size_t length = strlen(text), kept = 0;

    if (length < 2 || text[0] != '"' || text[length - 1] != '"')
        return text;
    for (size_t i = 1; i < length - 1; i++) {
        text[kept++] = text[i];
        i += text[i] == '"' && text[i + 1] == '"';
    }
    text[kept] = '\0';
    return text;
}

static const char *enclose(struct arena *arena, const char *text, char quote, const char *escaped_quote)
{
    char *quoted = arena_allocate(arena, strlen(text) + 3, strlen(escaped_quote)), *end = quoted;

    *end++ = quote;
    for (; *text; text++)
        if (*text == quote)
            end = stpcpy(end, escaped_quote);
        else
            *end++ = *text;
    *end = quote;
    return quoted;
}

static const char *replace(struct arena *arena, const char *text, const char *special, const char *const *by)
{
    enum { LONGEST = 6 };
    char *replaced = arena_allocate(arena, strlen(text) + 1, LONGEST), *end = replaced;

    for (wchar_t character; *text;) {
        size_t length = decode(text, &character);

        if (strchr(special, *text))
            end = stpcpy(end, by[strchr(special, *text) - special]);
        else if (character < ' ')
            *end++ = ' ';
        else if (character == BROKEN || character == 0xfffe || character == 0xffff) /* XML forbids them */
            end = stpcpy(end, "\ufffd");
        else
            end = mempcpy(end, text, length);
        text += length;
    }
    return replaced;
}

const char *text_markup(struct arena *arena, const char *text)
{
    return replace(arena, text, "&<>\"", (const char *[]){"&amp;", "&lt;", "&gt;", "&quot;"});
}

const char *text_dot_label(struct arena *arena, const char *text)
{
    return replace(arena, text, "&\\\"", (const char *[]){"&amp;", "\\\\", "\\\""});
}

const char *text_cell(struct arena *arena, const char *text)
{
    return text_quote(arena, *text && strchr("=+-@\t\r'", *text) ? arena_format(arena, "'%s", text) : text,
                      ",;\t\r\n#%{`");
}

char *text_skip_mark(char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

int text_find(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (strcasecmp(word, words[i]) == 0)
            return i;
    return -1;
}

const char *text_quote(struct arena *arena, const char *text, const char *special)
{
    return strpbrk(text, special) || strchr(text, '"') ? enclose(arena, text, '"', "\"\"") : text;
}

const char *text_shell_quote(struct arena *arena, const char *text)
{
    bool plain = *text;

    for (const char *at = text; *at; at++)
        plain &= isalnum((unsigned char)*at) || strchr("%+,-./:=@_", *at);
    return plain ? text : enclose(arena, text, '\'', "'\\''");
}

/* It would move the cursor, or turn the text after it round. */
static bool steers_terminal(wchar_t character)
{
    return (character < ' ' && character != '\n') || (character >= 0x7f && character < 0xa0) ||
           (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

int text_columns(const char *text)
{
    int columns = 0;

    for (wchar_t character; *text;) {
        text += decode(text, &character);
        columns += steers_terminal(character) || wcwidth(character) < 0 ? 1 : wcwidth(character);
    }
    return columns;
}

void text_print(FILE *file, const char *text)
{
    for (wchar_t character; *text;) {
        size_t length = decode(text, &character);

        if (steers_terminal(character) || (character == BROKEN && length == 1))
            putc('?', file);
        else
            fwrite(text, 1, length, file);
        text += length;
    }
}

/* Levenshtein's distance over the first bytes of each, ignoring letter case. */
static size_t edit_distance(const char *a, const char *b)
{
    enum { LONGEST = 64 };
    size_t a_length = strnlen(a, LONGEST), b_length = strnlen(b, LONGEST);
    int64_t row[LONGEST + 1];

    for (size_t j = 0; j <= b_length; j++)
        row[j] = (int64_t)j;
    for (size_t i = 0; i < a_length; i++) {
        int64_t diagonal = row[0]++;

        for (size_t j = 0; j < b_length; j++) {
            int64_t replaced = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));

            diagonal = row[j + 1];
            row[j + 1] = least(replaced, least(row[j], row[j + 1]) + 1);
        }
    }
    return (size_t)row[b_length];
}

void nearest_consider(struct nearest *nearest, const char *candidate)
{
    size_t distance = 2 * edit_distance(nearest->typed, candidate);

    if (distance > 3 && strlen(nearest->typed) > 2 && strcasestr(candidate, nearest->typed))
        distance = 3;
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}
