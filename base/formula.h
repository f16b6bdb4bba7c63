/* Arithmetic as a textbook writes it: 2m - (n - 1), n^2, 2*n*ceil(log2(n)). */
#ifndef BASE_FORMULA_H
#define BASE_FORMULA_H

#include "base/failure.h"

/* Each variable is one letter. Only those that a formula uses are asked for. */
struct formula_variables {
    const char *letters;
    double (*value)(void *context, char letter);
    void *context;
};

/* False if the text is no formula. The value is NaN where it has none, as after a division by zero. */
bool formula_evaluate(const char *text, struct formula_variables variables, double *value,
                      struct failure *failure);
/* Rounds down, but not for the error in the last digits that makes 49 * (1 / 49) less than 1. */
double formula_floor(double value);

#endif
