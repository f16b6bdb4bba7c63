#include "drivers/explore/pointers.h"

#include <stdio.h>
#include <string.h>

#include "base/os/mappings.h"
#include "engine/supervisor.h"
#include "engine/values/gaps.h"

struct scan {
    const struct setup *setup;
    bool found;
};

/* The settings never change, so their address hides nothing. */
static bool points_to_changing_memory(const struct setup *setup, uintptr_t word)
{
    const struct asynet_record *settings = setup->algorithm->settings;

    return is_writable_address(word) && !(settings && word - (uintptr_t)setup->settings < settings->size);
}

/* Only whole, aligned words count. Padding is shorter, and may hold a part of any old address. */
static void scan_words(void *context, char *bytes, size_t size)
{
    struct scan *scan = context;
    uintptr_t word;

    for (size_t at = -(uintptr_t)bytes % sizeof word; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        scan->found |= points_to_changing_memory(scan->setup, word);
    }
}

/* A pointer can be declared as an integer, too. */
static void scan_integers(struct scan *scan, const struct asynet_record *record, const void *value,
                          struct extent extent)
{
    FOR_EACH_FIELD (field, record) {
        struct items items = field_items(field, value, extent);
        bool is_wide = (field->type == ASYNET_INT || field->type == ASYNET_MAYBE) && field->size == 8;

        for (int i = 0; i < items.count && (is_wide || field->type == ASYNET_STRUCT); i++) {
            char *item = items.at + (size_t)i * field->size;

            if (!is_wide)
                scan_integers(scan, field->record, item, extent);
            else if (item_read(field, item) > UINT32_MAX)
                scan_words(scan, item, field->size);
        }
    }
}

static void look_at(struct pointer_watch *watch, const char *what, const char *name,
                    const struct asynet_record *record, const void *value, struct extent extent)
{
    struct scan scan = {watch->run->world.setup};

    if (*watch->finding || !record || is_built_in(record))
        return;
    gaps_visit(record, value, extent, scan_words, &scan);
    scan_integers(&scan, record, value, extent);
    if (scan.found)
        snprintf(watch->finding, sizeof watch->finding,
                 "there is a pointer in %s%.60s, and a search cannot see what it points to", what, name);
}

static void on_event(void *context, const struct event *event)
{
    struct pointer_watch *watch = context;
    const struct world *world = &watch->run->world;
    const struct setup *setup = world->setup;

    if (event->kind == EVENT_SEND) {
        const struct asynet_message_type *type = &setup->messages[event->message->view.type];

        look_at(watch, "the message ", type->name, type->record, event->message->body, setup_extent(setup));
    }
    if (event->kind != EVENT_STEP_END)
        return;
    look_at(watch, "a node's state", "", setup->algorithm->state, world_state_of(world, event->node),
            setup_extent_at(setup, event->node));
    for (size_t i = (size_t)world->step.first_note; i < world->notes.count; i++) {
        const struct asynet_note_type *type = &setup->algorithm->notes[world->notes.at[i].type];

        look_at(watch, "the note ", type->name, type->record, world->notes.at[i].body, setup_extent(setup));
    }
}

void pointers_watch(struct pointer_watch *watch)
{
    const struct setup *setup = watch->run->world.setup;

    look_at(watch, "the settings", "", setup->algorithm->settings, setup->settings, setup_extent(setup));
    world_add_listener(&watch->run->world, (struct listener){on_event, watch});
}

void pointers_look_at_memories(struct pointer_watch *watch)
{
    const struct asynet_run *run = watch->run;

    for (size_t i = 0; i < run->memories.count; i++)
        look_at(watch, "a check's memory", "", run->memories.at[i].record, run->memories.at[i].value,
                setup_extent(run->world.setup));
}
