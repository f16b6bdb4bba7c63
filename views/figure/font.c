#include "views/figure/font.h"

#include <string.h>
#include <wchar.h>

enum { REPLACEMENT = 0xfffd };

/* In thousandths of the size, from the space to the tilde: regular, and bold. */
static const short widths[2][95] = {
    {278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333,  278, 278, 556, 556, 556,
     556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667,
     611, 778, 722, 278, 500, 667, 556, 833, 722, 778, 667, 778, 722, 667,  611, 722, 667, 944, 667,
     667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278,  556, 556, 222, 222, 500,
     222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500,  500, 334, 260, 334, 584},
    {278, 333, 474, 556, 556, 889, 722, 238, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556,
     556, 556, 556, 556, 556, 556, 556, 333, 333, 584, 584, 584, 611, 975, 722, 722, 722, 722, 667,
     611, 778, 722, 278, 556, 722, 611, 833, 722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667,
     667, 611, 333, 278, 333, 584, 556, 333, 556, 611, 556, 611, 556, 333, 611, 611, 278, 278, 556,
     278, 889, 611, 611, 611, 611, 389, 556, 333, 611, 556, 778, 556, 556, 500, 389, 280, 389, 584}};

/* Returns the length of the character. */
static size_t read_character(const char *text, wchar_t *character)
{
    size_t length = mbrtowc(character, text, strnlen(text, 4), &(mbstate_t){0});

    if (length > 4)
        *character = REPLACEMENT;
    return length > 4 ? 1 : length;
}

/* Past ASCII, the widest of the character's kind. */
static double width_of(struct font font, wchar_t character)
{
    enum { END_OF_CYRILLIC = 0x530, ALPHABETIC = 1100, OTHER = 1400, LIGATURE = 4000 };
    bool is_ligature = (character >= 0xfdf0 && character <= 0xfdfd) || character == L'⸺' ||
                       character == L'⸻' || (character >= 0x12000 && character < 0x12550);
    int width = character >= ' ' && character <= '~' ? widths[font.bold][character - ' ']
                : character < END_OF_CYRILLIC || wcschr(L"→…–•", character) ? ALPHABETIC
                : is_ligature                                               ? LIGATURE
                                                                            : OTHER;

    /* A screen may round each letter's width up. */
    return font.size * width / 1000 * 1.03;
}

double font_width(struct font font, const char *text)
{
    double width = 1;

    for (wchar_t character; *text; width += width_of(font, character))
        text += read_character(text, &character);
    return width;
}

struct point font_extent(struct font font, const char *text)
{
    return (struct point){font_width(font, text), FONT_LINE * font.size};
}

size_t font_wrap(struct font font, const char *text, double width)
{
    size_t length = 0, last_space = 0;

    for (double used = 1; text[length];) {
        wchar_t character;
        size_t size = read_character(text + length, &character);

        if (character == ' ')
            last_space = length;
        if ((used += width_of(font, character)) > width && length)
            return last_space ? last_space : length;
        length += size;
    }
    return length;
}

const char *font_shorten(struct arena *arena, const char *text, int characters)
{
    const char *end = text;

    for (wchar_t character; *end && characters > 0; characters--)
        end += read_character(end, &character);
    return arena_format(arena, "%.*s%s", (int)(end - text), text, *end ? "…" : "");
}

static bool is_control(wchar_t character)
{
    return character < ' ' || (character >= 0x7f && character < 0xa0) || character == 0x061c ||
           character == 0x200f || (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

static bool runs_leftwards(wchar_t character)
{
    return !is_control(character) &&
           ((character >= 0x0590 && character < 0x0900) || (character >= 0xfb1d && character < 0xfe00) ||
            (character >= 0xfe70 && character < 0xfefd));
}

const char *font_tame(struct arena *arena, const char *text)
{
    char *tamed = arena_allocate(arena, strlen(text) + 1, 3), *end = tamed;

    while (*text) {
        wchar_t character, next = 0;
        size_t length = read_character(text, &character);

        end = is_control(character) ? stpcpy(end, "\ufffd") : mempcpy(end, text, length);
        text += length;
        if (*text && runs_leftwards(character)) {
            read_character(text + (text[0] == ' ' && text[1]), &next);
            end = runs_leftwards(next) ? end : stpcpy(end, "\u200e");
        }
    }
    return tamed;
}
