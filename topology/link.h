/* The link model: what one direction of a link does to datagrams, in netem's terms. */
#ifndef TOPOLOGY_LINK_H
#define TOPOLOGY_LINK_H

#include <jansson.h>

#include "base/units.h"
#include "topology/topology.h"

#define LONGEST_DELAY_US INT64_C(2000000000) /* it fits 32 bits, and netem */

/* What an option measures, and the type that holds it. */
enum link_quantity { QUANTITY_TIME, QUANTITY_PERCENT, QUANTITY_RATE, QUANTITY_COUNT };

#define LINK_TYPE_OF_TIME int64_t   /* microseconds */
#define LINK_TYPE_OF_PERCENT double /* a probability */
#define LINK_TYPE_OF_RATE int64_t   /* bits per second */
#define LINK_TYPE_OF_COUNT int64_t

/* A member for each line of link.def: delay_us, loss, and so on. */
struct link_model {
#define LINK_OPTION(id, name, member, quantity, ...) LINK_TYPE_OF_##quantity member;
#include "topology/link.def"
#undef LINK_OPTION
};

enum link_setting {
#define LINK_OPTION(id, ...) LINK_##id,
#include "topology/link.def"
#undef LINK_OPTION
    LINK_SETTINGS
};

enum { LINK_EVERY_SETTING = (1 << LINK_SETTINGS) - 1 };

/* What an option does to the time that a datagram takes. */
enum link_timing {
    TIMING_STEADY = 0,
    TIMING_SPREADS = 1, /* it is a time, and adds up to so much; datagrams may overtake */
    TIMING_HASTENS = 2, /* some take less than the delay, and overtake */
    TIMING_QUEUES = 4,  /* they may wait any time, in order */
};

struct link_option {
    const char *name;
    enum link_quantity quantity;
    enum link_timing timing;
    size_t offset; /* in struct link_model */
};

extern const struct link_option link_options[LINK_SETTINGS];

/* Some settings of a model. */
struct link_patch {
    unsigned given; /* a bit for each link_setting */
    struct link_model model;
};

bool link_patch_set(struct link_patch *patch, enum link_setting setting, const char *text,
                    struct failure *failure);
void link_patch_apply(const struct link_patch *patch, struct link_model *model);
/* Adds to a JSON object the settings other than the delay that are not zero, with `prefix` before their
 * names. */
void link_model_describe(const struct link_model *model, const char *prefix, json_t *object);
/* The reverse, delay included. False if a value is out of range. */
bool link_model_read(struct link_model *model, const char *prefix, const json_t *object);
/* One setting as a bare number: milliseconds, a probability, bits per second or a count. */
double link_model_number(const struct link_model *model, enum link_setting setting);
/* One setting as it is typed: "10ms", "5%". */
struct shown link_model_spell(const struct link_model *model, enum link_setting setting);
bool link_model_has(const struct link_model *model, enum link_setting setting); /* it is not zero */
/* The timings of the options that are set, combined. */
unsigned link_model_timing(const struct link_model *model);
int64_t link_model_spread_us(const struct link_model *model); /* the most that those that spread add */
bool link_model_equal(const struct link_model *a, const struct link_model *b);
bool link_model_is_clean(const struct link_model *model); /* a fixed delay, and nothing else */

/* a-b:delay=200ms,loss=5%[,oneway] */
struct link_change {
    int32_t arc;
    bool oneway;
    struct link_patch patch;
};

bool link_change_parse(struct link_change *change, const struct topology *topology, const char *text,
                       struct failure *failure);
/* The same before a run, when it may also say weight=7. `weight` is NaN if it does not. */
bool link_option_parse(struct link_change *change, double *weight, const struct topology *topology,
                       const char *text, struct failure *failure);

/* The model of every arc. Most graphs differ only in their delays, so the rest is kept once until it differs.
 */
struct link_table {
    int32_t arc_count;
    int32_t *delay_us;
    struct link_model common;
    struct link_model *models; /* per arc, or NULL */
};

void link_table_init(struct link_table *table, const struct topology *topology);
void link_table_copy(struct link_table *copy, const struct link_table *table);
void link_table_free(struct link_table *table);
struct link_model link_table_get(const struct link_table *table, int32_t arc);
bool link_table_is_symmetric(const struct link_table *table, const struct topology *topology, int32_t arc);
void link_table_patch(struct link_table *table, int32_t arc, const struct link_patch *patch);
void link_table_patch_all(struct link_table *table, const struct link_patch *patch);
void link_table_change(struct link_table *table, const struct topology *topology,
                       const struct link_change *change);
/* Gives each link one delay from the range, the same both ways. */
void link_table_draw_delays(struct link_table *table, const struct topology *topology, int64_t low_us,
                            int64_t high_us, uint64_t seed);

#endif
