#include "drivers/python/state.h"

#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

#include "base/json.h"
#include "base/text.h"
#include "engine/node/node.h"
#include "engine/values/document.h"
#include "engine/values/looks.h"

/* The copies come first, each in a slot of this size, and the document last. */
enum { SLOT = sizeof(int64_t) };

/* What the problems read beside their own fields, if it is there. */
static const char *const optional_members[] = {"payload", "round", NULL};
static const char *const look_names[] = {"parent", "colour", "caption", "progress", "branches", NULL};

static bool read_look(const json_t *word, struct asynet_field *field, struct failure *failure)
{
    int look = text_find(text_of(word), look_names);

    if (look < 0)
        return REFUSE(
            failure,
            "the look of %s must be \"parent\", \"colour\", \"caption\", \"progress\" or \"branches\"",
            field->name);
    field->look = (uint8_t)(1 << look);
    if (field->look == ASYNET_LOOK_PARENT && field->type == ASYNET_MAYBE) {
        field->type = ASYNET_PORT;
        field->size = sizeof(asynet_port);
    }
    if (field->look == ASYNET_LOOK_BRANCHES && field->type == ASYNET_MAYBE)
        *field = (struct asynet_field){field->name,      0,           sizeof(bool),
                                       ASYNET_EACH_PORT, ASYNET_BOOL, .look = field->look};
    return true;
}

static bool check_looks(const json_t *looks, const struct asynet_record *members, struct failure *failure)
{
    const char *name;
    json_t *unused;

    json_object_foreach ((json_t *)looks, name, unused)
        if (!record_find(members, name))
            return REFUSE(failure, "its `looks` name %s, but it never sets self.%s", name, name);
    return true;
}

static bool is_listed(const char *name, const json_t *names)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (strcmp(text_of(json_array_get(names, i)), name) == 0)
            return true;
    return false;
}

bool state_declare(struct loaded_file *file, struct failure *failure)
{
    const json_t *names = json_object_get(file->description, "attributes"),
                 *looks = json_object_get(file->description, "looks");
    struct asynet_field *members = arena_allocate(&file->arena, json_array_size(names) + 1, sizeof *members),
                        *fields = arena_allocate(&file->arena, json_array_size(names) + 2, sizeof *fields);
    struct asynet_record *records = arena_allocate(&file->arena, 2, sizeof *records);
    size_t count = 0;

    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = text_of(json_array_get(names, i));
        const struct asynet_field *customary = looks_customary_field(name);
        const json_t *look = json_object_get(looks, name);

        members[i] = customary ? *customary : (struct asynet_field){name, .size = SLOT, .type = ASYNET_MAYBE};
        members[i].stable = is_listed(name, json_object_get(file->description, "stable"));
        if (look && !read_look(look, &members[i], failure))
            return false;
        if (customary || look || text_find(name, optional_members) >= 0) {
            fields[count] = members[i];
            fields[count].offset = count * SLOT;
            count++;
        }
    }
    records[0] = (struct asynet_record){0, members};
    records[1] = (struct asynet_record){count * SLOT + sizeof(any_list), fields};
    fields[count] = document_field(&records[0], count * SLOT);
    file->document = &fields[count];
    file->public.algorithm.state = &records[1];
    return check_looks(looks, &records[0], failure);
}

/* It serves to compare payloads, whatever they are. */
static int64_t checksum(const json_t *member)
{
    char *text = document_spell(member);
    uint64_t hash = XXH3_64bits(text, strlen(text));

    free(text);
    return (int64_t)(hash >> 2);
}

static asynet_port port_named(const struct asynet_node *node, const json_t *name)
{
    asynet_id neighbour =
        json_is_string(name) ? topology_find_node(&node_setup(node)->topology, text_of(name)) : -1;

    return neighbour < 0 ? ASYNET_NO_PORT : asynet_port_to(node, neighbour);
}

/* False if the member is no value of the field's type. None is what a field begins as. */
static bool read_member(const struct asynet_node *node, const struct asynet_field *field, json_t *member,
                        int64_t *number)
{
    const json_t *contents = document_contents(member);
    bool is_none = !member || json_is_null(member);
    int label = field->labels ? text_find(text_of(contents), field->labels) : -1;

    switch (field->type) {
    case ASYNET_PORT:
        *number = port_named(node, member);
        return is_none || *number != ASYNET_NO_PORT;
    case ASYNET_ENUM:
        *number = most(label, 0);
        return is_none || label >= 0;
    case ASYNET_BOOL:
        *number = json_is_true(member);
        return is_none || json_is_boolean(member);
    default:
        *number = is_none                   ? ASYNET_NONE
                  : json_is_integer(member) ? json_integer_value(member)
                  : json_is_boolean(member) ? json_is_true(member)
                                            : checksum(member);
        return is_none || json_is_integer(member) || json_is_boolean(member);
    }
}

static bool read_neighbours(const struct asynet_node *node, json_t *member, bool *ports)
{
    const json_t *names = document_contents(member);

    for (size_t i = 0; i < json_array_size(names); i++) {
        asynet_port port = port_named(node, json_array_get(names, i));

        if (port == ASYNET_NO_PORT)
            return false;
        ports[port] = true;
    }
    return !member || json_is_null(member) || json_is_array(names);
}

static bool read_weight(json_t *member, double *weight)
{
    *weight = json_is_number(member) ? json_number_value(member) : INFINITY;
    return !member || json_is_null(member) || json_is_number(member) ||
           (text_is(member, "$", "float") && text_is(member, "is", "inf"));
}

/* Into the field's slot. False if the member is no value of the field's type. */
static bool copy_member(struct loaded_file *file, const struct asynet_node *node,
                        const struct asynet_field *field, json_t *member, void *slot)
{
    if (field->shape == ASYNET_EACH_PORT) {
        *(bool **)slot = memo_allocate(&file->memo, (size_t)asynet_degree(node) + 1, sizeof(bool));
        return read_neighbours(node, member, *(bool **)slot);
    }
    if (field->type == ASYNET_WEIGHT)
        return read_weight(member, slot);

    int64_t number;
    bool fits = read_member(node, field, member, &number);

    item_write(field, slot, number);
    return fits;
}

static const char *describe_type(const struct asynet_field *field, struct arena *arena)
{
    if (field->shape == ASYNET_EACH_PORT)
        return "a set or a list of the names of neighbours";
    if (field->type == ASYNET_WEIGHT)
        return "None, a number or math.inf";
    if (field->type == ASYNET_ENUM)
        return arena_format(arena, "\"%s\", \"%s\" or \"%s\"", field->labels[0], field->labels[1],
                            field->labels[2]);
    return field->type == ASYNET_PORT   ? "None or the name of a neighbour"
           : field->type == ASYNET_BOOL ? "True or False"
                                        : "None or a whole number";
}

static bool is_read_by(const struct problem *problem, const char *name)
{
    for (const struct problem_field *field = problem->fields; field->name; field++)
        if (strcmp(field->name, name) == 0)
            return true;
    return false;
}

static bool allows_any(const struct problem *problem, const struct asynet_field *field, json_t *member,
                       struct arena *arena, struct failure *failure)
{
    if (!problem || !is_read_by(problem, field->name))
        return true;

    char *text = document_spell(document_contents(member));

    failure_set(failure, STATUS_FAILED, "self.%s is %.80s, but for the problem %s it must be %s", field->name,
                text, problem->name, describe_type(field, arena));
    free(text);
    return false;
}

const void *state_read(struct loaded_file *file, const struct asynet_node *node, const json_t *document,
                       struct failure *failure)
{
    const struct asynet_record *record = file->public.algorithm.state;
    char *state = memo_allocate(&file->memo, 1, record->size);

    for (const struct asynet_field *field = record->fields; field < file->document; field++) {
        json_t *member = json_object_get(document, field->name);

        if (!copy_member(file, node, field, member, state + field->offset) &&
            !(allows_any(file->problem, field, member, &file->memo.arena, failure) &&
              allows_any(node_setup(node)->marking.problem, field, member, &file->memo.arena, failure)))
            return NULL;
    }

    char *text = document_spell(document);

    *(any_list *)(state + file->document->offset) =
        (any_list){memo_copy(&file->memo, text), (int)strlen(text)};
    free(text);
    return state;
}

void state_assign(const struct loaded_file *file, struct asynet_node *node, const void *source)
{
    struct extent extent = {.ports = asynet_degree(node)};
    void *state = asynet_state(node);
    struct items text = document_text(file->document, source);

    for (const struct asynet_field *field = file->public.algorithm.state->fields; field < file->document;
         field++) {
        struct items items = field_items(field, source, extent);

        if (items.count)
            memcpy(field_items(field, state, extent).at, items.at, field->size * (size_t)items.count);
    }
    document_write(file->document, state, text.at, (size_t)text.count);
}
