/* By recursive descent, a function for each level of precedence. */
#include "base/formula.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_FORMULA = 500 }; /* which also limits the depth of the recursion */

struct parser {
    const char *rest;
    struct formula_variables variables;
    const char *expected; /* at `rest`, once the text has gone wrong */
};

double formula_floor(double value)
{
    return floor(value + 1e-9);
}

static double ceiling(double value)
{
    return -formula_floor(-value);
}

static double logarithm(double value)
{
    return value > 0 ? log2(value) : NAN;
}

static const struct {
    const char *name;
    double (*apply)(double value);
} functions[] = {{"log2", logarithm}, {"ceil", ceiling}, {"floor", formula_floor}};

static char peek(struct parser *parser)
{
    parser->rest += strspn(parser->rest, " \t");
    return *(parser->expected ? "" : parser->rest);
}

static bool take(struct parser *parser, const char *word)
{
    bool found = peek(parser) && strncmp(parser->rest, word, strlen(word)) == 0;

    parser->rest += found ? strlen(word) : 0;
    return found;
}

static double miss(struct parser *parser, const char *expected)
{
    parser->expected = parser->expected ? parser->expected : expected;
    return NAN;
}

static double parse_sum(struct parser *parser);

static double parse_brackets(struct parser *parser)
{
    double value = take(parser, "(") ? parse_sum(parser) : miss(parser, "\"(\"");

    return take(parser, ")") ? value : miss(parser, "an operator or \")\"");
}

/* The digits are cut out first, since strtod() would read 2e+1 as 20, and e may be a variable. */
static double parse_number(struct parser *parser)
{
    char *digits = format_text("%.*s", (int)strspn(parser->rest, "0123456789."), parser->rest), *end;
    double value = strtod(digits, &end);

    parser->rest += end - digits;
    free(digits);
    return value;
}

static double parse_operand(struct parser *parser)
{
    char next = peek(parser);

    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (take(parser, functions[i].name))
            return functions[i].apply(parse_brackets(parser));
    if (next == '(')
        return parse_brackets(parser);
    if (isdigit((unsigned char)next))
        return parse_number(parser);
    if (!next || !strchr(parser->variables.letters, next))
        return miss(parser, "a number, a variable or a function");
    parser->rest++;
    return parser->variables.value(parser->variables.context, next);
}

static double parse_power(struct parser *parser)
{
    if (take(parser, "-"))
        return -parse_power(parser);

    double base = parse_operand(parser);

    return take(parser, "^") ? pow(base, parse_power(parser)) : base;
}

/* The star may be left out before a letter or a bracket. */
static double parse_product(struct parser *parser)
{
    double value = parse_power(parser);

    for (;;)
        if (take(parser, "/")) {
            double divisor = parse_power(parser);

            value = divisor != 0 ? value / divisor : NAN;
        } else if (take(parser, "*") || peek(parser) == '(' || isalpha((unsigned char)peek(parser))) {
            value *= parse_power(parser);
        } else {
            return value;
        }
}

static double parse_sum(struct parser *parser)
{
    double value = parse_product(parser);

    for (;;)
        if (take(parser, "+"))
            value += parse_product(parser);
        else if (take(parser, "-"))
            value -= parse_product(parser);
        else
            return value;
}

bool formula_evaluate(const char *text, struct formula_variables variables, double *value,
                      struct failure *failure)
{
    struct parser parser = {text, variables};

    if (strlen(text) > LONGEST_FORMULA)
        return REFUSE(failure, "a formula takes at most %d characters", LONGEST_FORMULA);
    *value = parse_sum(&parser);
    if (peek(&parser))
        miss(&parser, "an operator");
    if (!parser.expected)
        return true;
    return *parser.rest ? REFUSE(failure, "%s should stand at \"%s\"", parser.expected, parser.rest)
                        : REFUSE(failure, "%s is missing at the end", parser.expected);
}
