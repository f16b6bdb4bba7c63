/* A schedule in words, as --schedule takes it: "deliver 0-1, timer 2 retry draw 1". docs/explore.md lists
 * them. Draws are spelled by their values, so the words mean the same whatever a search had learnt before. */
#ifndef CLI_EXPLORE_SCHEDULE_H
#define CLI_EXPLORE_SCHEDULE_H

#include "drivers/sim/chooser.h"

struct drawn {
    int64_t value, seeded, below;
};

struct taken {
    struct choice choice;
    const char *words; /* without draws or a crash */
    int64_t step;      /* the run's latest, once it was taken */
    VECTOR(struct drawn) draws;
};

/* It starts as zeros. */
struct schedule {
    struct chooser *chooser;
    VECTOR(struct taken) taken;
    VECTOR(int64_t) dictated; /* the draws that the words give to the step in hand */
    struct arena arena;

    /* After schedule_take(), unless the run failed. */
    bool at_rest;
    json_t *next; /* as docs/studio-protocol.md describes it */
};

/* From now on, it writes down all that the chooser takes. */
void schedule_attach(struct schedule *schedule, struct chooser *chooser);
/* Takes the choices of a text, and the starts that it leaves out. The run is left stopped unless it came to
 * rest. False, with the run's failure set, if the text is refused or the run fails. */
bool schedule_take(struct schedule *schedule, const char *text);

/* New references. The words of each choice but the plain starts; those as one text; and all that was taken,
 * in detail. */
json_t *schedule_list(const struct schedule *schedule);
json_t *schedule_spell(const struct schedule *schedule);
json_t *schedule_describe(const struct schedule *schedule);
/* An array of choices as one text, for the caller to free. */
char *schedule_join(const json_t *choices);

void schedule_print_next(const struct schedule *schedule, FILE *file);
void schedule_free(struct schedule *schedule);

#endif
