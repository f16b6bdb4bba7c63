/* The text report of a run that has been concluded: the answer, then why, then the proof. */
#ifndef VIEWS_REPORT_H
#define VIEWS_REPORT_H

#include <stdio.h>

#include "engine/run/run.h"

void report_print(const struct asynet_run *run, FILE *file);
/* The `properties` of a result, a line each. */
void report_print_properties(const json_t *properties, FILE *file);
/* Those of the first `count` faults that the nemesis drew, as the options that would repeat them. */
void report_print_nemesis(const struct setup *setup, size_t count, FILE *file);

#endif
