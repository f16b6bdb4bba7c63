/* What a trace has told so far: the network as it now is, and each node's state. It needs no algorithm. */
#ifndef VIEWS_PICTURES_SCENE_H
#define VIEWS_PICTURES_SCENE_H

#include "engine/trace/reader.h"
#include "views/pictures/picture.h"

/* It starts as zeros. Call scene_free() even after a failure. */
struct scene {
    struct topology topology;
    struct link_table links;
    struct picture picture;
    json_t *states, *looks;
    json_t *end; /* the last line, once it has come */
    int32_t *sides;
    bool *down_arcs;
    char *title;

    /* Optional. It hears of each event once that is applied. */
    void (*listen)(void *listener, json_t *event);
    void *listener;
};

bool scene_init(struct scene *scene, const struct trace *trace, struct failure *failure);
void scene_apply(struct scene *scene, json_t *event);
void scene_free(struct scene *scene);

/* "spanning-tree on ring:6", for the caller to free. */
char *picture_title(const char *algorithm, const char *topology_name, const struct topology *topology);

#endif
