#include "engine/node/layers/layer.h"

static const struct layer *const layers[LAYER_COUNT] = {
#define LAYER(id, layer) &(layer),
#include "engine/node/layers/layers.def"
#undef LAYER
};

static int count_messages(const struct asynet_message_type *types)
{
    int count = 0;

    while (types && types[count].name)
        count++;
    return count;
}

static int count_timers(const struct asynet_timer_type *types)
{
    int count = 0;

    while (types && types[count].name)
        count++;
    return count;
}

void layers_add_types(struct setup *setup)
{
    const struct asynet_algorithm *algorithm = setup->algorithm;
    int messages = setup->own_messages, timers = setup->own_timers;

    for (int id = 0; id < LAYER_COUNT; id++) {
        setup->layers[id] = (struct layer_place){messages, timers};
        messages += count_messages(layers[id]->messages);
        timers += count_timers(layers[id]->timers);
    }
    setup->message_count = messages;
    setup->messages = arena_allocate(&setup->arena, (size_t)messages, sizeof *setup->messages);
    setup->timers = arena_allocate(&setup->arena, (size_t)timers, sizeof *setup->timers);
    for (int i = 0; i < setup->own_messages; i++)
        setup->messages[i] = algorithm->messages[i];
    for (int i = 0; i < setup->own_timers; i++)
        setup->timers[i] = algorithm->timers[i];
    for (int id = 0; id < LAYER_COUNT; id++) {
        for (int i = 0; i < count_messages(layers[id]->messages); i++)
            setup->messages[setup->layers[id].first_message + i] = layers[id]->messages[i];
        for (int i = 0; i < count_timers(layers[id]->timers); i++)
            setup->timers[setup->layers[id].first_timer + i] = layers[id]->timers[i];
    }
}

/* Each node has room for the timers up to the last that can be set. */
void layers_choose(struct setup *setup)
{
    const struct layer **next = &setup->top_layer;

    setup->timer_count = setup->own_timers;
    for (int id = 0; id < LAYER_COUNT; id++) {
        if (!layers[id]->is_used(setup))
            continue;
        *next = layers[id];
        next = &setup->layers[id].below;
        if (layers[id]->timers)
            setup->timer_count = setup->layers[id].first_timer + count_timers(layers[id]->timers);
    }
    *next = NULL;
}
