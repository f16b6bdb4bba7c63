/* The problems that --problem can name. */
#ifndef CLI_RUN_PROBLEMS_H
#define CLI_RUN_PROBLEMS_H

#include "engine/scenario/marking.h"

extern const struct problem standard_problems[]; /* up to one without a name */

#endif
