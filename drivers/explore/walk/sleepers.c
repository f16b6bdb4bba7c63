#include "drivers/explore/walk/sleepers.h"

/* A timer moves the clock, and with reordering a message's position is no name for it. A restart empties the
 * links of other nodes. */
static bool can_sleep(const struct chooser *chooser, const struct choice *choice)
{
    return choice->node != ASYNET_NO_NODE && choice->kind != CHOOSE_RESTART && !choice->position &&
           !(choice->kind == CHOOSE_TIMER && chooser->timed);
}

void sleepers_add(sleeper_list *sleepers, const struct chooser *chooser, const struct choice *choice,
                  struct touch touch)
{
    if (can_sleep(chooser, choice))
        PUSH(*sleepers, (struct sleeper){choice_key(choice), choice->node, touch});
}

static bool is_woken(const struct sleeper *sleeper, const struct choice *choice, const struct touch *touch)
{
    return sleeper->node == choice->node || (touch->is_noticed && sleeper->touch.is_noticed) ||
           footprint_reads(sleeper->touch.footprint, touch) ||
           footprint_reads(touch->footprint, &sleeper->touch);
}

void sleepers_pass_on(sleeper_list *sleepers, size_t first, const struct chooser *chooser,
                      const struct choice *choice, const struct touch *touch)
{
    if (!can_sleep(chooser, choice) || choice->kind == CHOOSE_CRASH || choice->crash_after)
        return;
    for (size_t i = first, end = sleepers->count; i < end; i++) {
        struct sleeper sleeper = sleepers->at[i];

        if (!is_woken(&sleeper, choice, touch))
            PUSH(*sleepers, sleeper);
    }
}

bool sleepers_have(const sleeper_list *sleepers, size_t first, const struct choice *choice)
{
    for (size_t i = first; i < sleepers->count; i++)
        if (sleepers->at[i].key == choice_key(choice))
            return true;
    return false;
}
