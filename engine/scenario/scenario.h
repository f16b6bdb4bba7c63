/* From named options to a finished setup. It knows no command line and opens no file, so any program that has
 * a topology can build a run with it. */
#ifndef ENGINE_SCENARIO_SCENARIO_H
#define ENGINE_SCENARIO_SCENARIO_H

#include "engine/scenario/settings.h"

/* {"at", "20ms crash 3"}: an option of `asynet run`, without its dashes. */
struct scenario_choice {
    const char *name, *text;
};

/* The setup borrows the texts. */
struct scenario {
    const struct asynet_algorithm *algorithm;
    const struct scenario_choice *choices;
    size_t choice_count;
    const struct problem *problems; /* that "problem" can name, up to one without a name; or NULL */
    file_reader *read_file;         /* for a setting's @FILE; without it, @ is a character like any other */
};

bool scenario_has_option(const char *name);
/* The setup has its topology, links and seed. It is the caller's to free even after a failure. */
bool scenario_build(const struct scenario *scenario, struct setup *setup, struct failure *failure);

#endif
