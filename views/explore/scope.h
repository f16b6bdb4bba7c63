/* Tells how far a search's answer reaches: which properties it judged, and what it held fixed. */
#ifndef VIEWS_EXPLORE_SCOPE_H
#define VIEWS_EXPLORE_SCOPE_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* `scope` has those members of the search's JSON result. */
void scope_print(const json_t *scope, bool exhaustive, FILE *file);
/* The inputs and UIDs of a finding, if they were varied. */
void scope_print_case(const json_t *scope, FILE *file);

#endif
