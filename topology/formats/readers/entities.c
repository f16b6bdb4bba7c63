#include "topology/formats/readers/entities.h"

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/memory.h"

enum { LONGEST_NAME = 8, FIRST_OF_LATIN_1 = 0xa0 };

/* GML asks for the names of ISO 8859-1, which are in the order of their codes. */
static const char *const latin_1[] = {
    "nbsp",   "iexcl",  "cent",   "pound",  "curren", "yen",    "brvbar", "sect",   "uml",    "copy",
    "ordf",   "laquo",  "not",    "shy",    "reg",    "macr",   "deg",    "plusmn", "sup2",   "sup3",
    "acute",  "micro",  "para",   "middot", "cedil",  "sup1",   "ordm",   "raquo",  "frac14", "frac12",
    "frac34", "iquest", "Agrave", "Aacute", "Acirc",  "Atilde", "Auml",   "Aring",  "AElig",  "Ccedil",
    "Egrave", "Eacute", "Ecirc",  "Euml",   "Igrave", "Iacute", "Icirc",  "Iuml",   "ETH",    "Ntilde",
    "Ograve", "Oacute", "Ocirc",  "Otilde", "Ouml",   "times",  "Oslash", "Ugrave", "Uacute", "Ucirc",
    "Uuml",   "Yacute", "THORN",  "szlig",  "agrave", "aacute", "acirc",  "atilde", "auml",   "aring",
    "aelig",  "ccedil", "egrave", "eacute", "ecirc",  "euml",   "igrave", "iacute", "icirc",  "iuml",
    "eth",    "ntilde", "ograve", "oacute", "ocirc",  "otilde", "ouml",   "divide", "oslash", "ugrave",
    "uacute", "ucirc",  "uuml",   "yacute", "thorn",  "yuml"};

static const struct {
    const char *name;
    long code;
} others[] = {{"quot", '"'},     {"amp", '&'},      {"lt", '<'},       {"gt", '>'},
              {"apos", '\''},    {"OElig", 0x152},  {"oelig", 0x153},  {"Scaron", 0x160},
              {"scaron", 0x161}, {"ndash", 0x2013}, {"mdash", 0x2014}, {"rsquo", 0x2019}};

/* Or 0. */
static long code_of(const char *name)
{
    if (*name == '#') {
        bool hex = name[1] == 'x' || name[1] == 'X';
        char *end;
        long code = strtol(name + 1 + hex, &end, hex ? 16 : 10);

        return !*end && code > 0 && code <= 0x10ffff ? code : 0;
    }
    for (size_t i = 0; i < COUNT_OF(latin_1); i++)
        if (strcmp(name, latin_1[i]) == 0)
            return FIRST_OF_LATIN_1 + (long)i;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcmp(name, others[i].name) == 0)
            return others[i].code;
    return 0;
}

void decode_entities(char *text)
{
    char *end = text;

    while (*text) {
        const char *semicolon = *text == '&' ? memchr(text, ';', strnlen(text, LONGEST_NAME + 2)) : NULL;
        char name[LONGEST_NAME + 1] = "", bytes[MB_LEN_MAX];

        if (semicolon)
            memcpy(name, text + 1, (size_t)(semicolon - text - 1));

        long code = semicolon ? code_of(name) : 0;
        size_t size = code ? wcrtomb(bytes, (wchar_t)code, &(mbstate_t){0}) : (size_t)-1;

        if (size == (size_t)-1) {
            *end++ = *text++;
        } else {
            text += strlen(name) + 2;
            end = mempcpy(end, bytes, size);
        }
    }
    *end = '\0';
}
