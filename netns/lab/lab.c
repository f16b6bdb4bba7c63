#include "netns/lab/lab.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <unistd.h>

#include "base/os/files.h"
#include "base/os/processes.h"
#include "base/text.h"
#include "netns/netem.h"

static bool map_board(struct lab *lab, int file)
{
    void *board = mmap(NULL, sizeof *lab->board, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);

    lab->board = board == MAP_FAILED ? NULL : board;
    return lab->board;
}

static bool is_taken(const struct lab_board *board, int32_t node)
{
    for (int32_t other = 0; other < node; other++)
        if (strcmp(board->nodes[other].host, board->nodes[node].host) == 0)
            return true;
    return strcmp(board->nodes[node].host, "localhost") == 0;
}

/* glibc spells ã as a, but GNU libiconv as ~a. */
static bool stands_for_accent(char letter, const char *name)
{
#ifdef _LIBICONV_VERSION
    return strchr("\"'^`~", letter) && !strchr(name, letter);
#else
    return false;
#endif
}

/* Small letters, digits and hyphens, and a letter first, since a bare number reads as an address. */
static void choose_host_name(struct lab_board *board, int32_t node)
{
    enum { LONGEST_STEM = 50 };
    char name[4 * LONGEST_STEM] = "", *host = board->nodes[node].host, *from = board->nodes[node].name,
                  *to = name;
    iconv_t plainer = iconv_open("ASCII//TRANSLIT", "UTF-8");
    size_t length = 0;

    iconv(plainer, &from, &(size_t){strlen(from)}, &to, &(size_t){sizeof name - 1});
    iconv_close(plainer);
    for (const unsigned char *at = (const unsigned char *)name; *at && length < LONGEST_STEM; at++) {
        if (!length && isdigit(*at))
            host[length++] = 'n';
        if (isalnum(*at))
            host[length++] = (char)tolower(*at);
        else if (length && host[length - 1] != '-' && !stands_for_accent((char)*at, board->nodes[node].name))
            host[length++] = '-';
    }
    length -= length && host[length - 1] == '-';
    host[length] = '\0';
    for (int suffix = 2; !*host || is_taken(board, node); suffix++)
        snprintf(host + length, sizeof board->nodes[node].host - length, length ? "-%d" : "node-%d", suffix);
}

static void fill_board(struct lab *lab, const struct link_table *links)
{
    const struct topology *topology = &lab->topology;
    struct lab_board *board = lab->board;

    snprintf(board->version, sizeof board->version, "%s", ASYNET_VERSION);
    board->kind = lab->fabric.kind;
    board->routing = lab->fabric.routing;
    board->seed = lab->fabric.seed;
    board->node_count = topology->node_count;
    board->link_count = (int32_t)topology->links.count;
    board->arc_count = links->arc_count;
    board->directed = topology->directed;
    board->layout = topology->layout;
    board->columns = topology->columns;
    for (int32_t node = 0; node < topology->node_count; node++) {
        snprintf(board->nodes[node].name, sizeof board->nodes[node].name, "%s", NAME_OF(topology, node));
        choose_host_name(board, node);
    }
    for (size_t i = 0; i < topology->links.count; i++)
        board->links[i] = topology->links.at[i];
    for (int32_t arc = 0; arc < links->arc_count; arc++)
        board->models[arc] = link_table_get(links, arc);
}

static bool write_hosts(const struct lab_board *board, const char *path)
{
    FILE *file = fopen(path, "w");

    if (!file)
        return false;
    fputs("127.0.0.1 localhost\n::1 localhost\n", file);
    for (int32_t node = 0; node < board->node_count; node++)
        fprintf(file, "%s %s\n", inet_ntoa((struct in_addr){htonl(fabric_address(node))}),
                board->nodes[node].host);
    return fclose(file) == 0;
}

/* The file lives on a file system that is mounted only for a moment, and that the bind mount keeps. */
static bool replace_hosts(const struct lab_board *board)
{
    return mount("hosts", "/tmp", "tmpfs", 0, NULL) == 0 && write_hosts(board, "/tmp/hosts") &&
           mount("/tmp/hosts", "/etc/hosts", NULL, MS_BIND, NULL) == 0 && umount2("/tmp", MNT_DETACH) == 0;
}

bool lab_describe(struct lab *lab, struct topology *topology, const struct link_table *links,
                  struct failure *failure)
{
    lab->topology = *topology;
    *topology = (struct topology){0};
    lab->fabric.topology = &lab->topology;
    lab->fabric.routed = true;
    lab->board_file = memfd_create("asynet-lab", MFD_CLOEXEC);
    if (lab->board_file < 0 || ftruncate(lab->board_file, sizeof *lab->board) < 0 ||
        !map_board(lab, lab->board_file))
        return FAIL(failure, "cannot share the lab's description: %s", strerror(errno));
    fill_board(lab, links);
    return true;
}

bool lab_build(struct lab *lab, const struct link_table *links, struct failure *failure)
{
    char keeper[16] = "", path[64];

    if (readlink("/proc/self", keeper, sizeof keeper - 1) < 0)
        return FAIL(failure, "cannot share the lab's description: %s", strerror(errno));
    if (!fabric_build(&lab->fabric, links, failure))
        return false;
    for (int32_t node = 0; node < lab->topology.node_count; node++)
        lab->board->nodes[node].namespace = lab->fabric.namespaces[node];
    snprintf(path, sizeof path, "/proc/%s/fd/%d", keeper, lab->board_file);
    setenv(LAB_VARIABLE, path, true);
    return replace_hosts(lab->board) ||
           FAIL(failure, "cannot give the lab its own /etc/hosts: %s", strerror(errno));
}

static void read_topology(const struct lab_board *board, struct topology *topology)
{
    struct failure impossible;

    *topology =
        (struct topology){.directed = board->directed, .layout = board->layout, .columns = board->columns};
    for (int32_t node = 0; node < board->node_count; node++)
        topology_add_node(topology, board->nodes[node].name, &impossible);
    for (int32_t i = 0; i < board->link_count; i++)
        PUSH(topology->links, board->links[i]);
    topology_finish(topology);
}

static bool open_namespaces(struct lab *lab, const char *path, struct failure *failure)
{
    int32_t nodes = lab->topology.node_count;
    int *namespaces = lab->fabric.namespaces = allocate((size_t)nodes + 1, sizeof *namespaces);

    memset(namespaces, -1, ((size_t)nodes + 1) * sizeof *namespaces);
    for (int32_t node = 0; node < nodes; node++) {
        char *entry =
            format_text("%.*s%d", (int)(basename(path) - path), path, lab->board->nodes[node].namespace);

        namespaces[node] = open(entry, O_RDONLY | O_CLOEXEC);
        free(entry);
        if (namespaces[node] < 0)
            return FAIL(failure, "cannot reach the lab's namespaces: %s", strerror(errno));
    }
    return true;
}

bool lab_join(struct lab *lab, struct failure *failure)
{
    const char *path = getenv(LAB_VARIABLE);

    if (!path)
        return REFUSE(
            failure, "this works inside a lab; open one with `asynet lab -t line:3`, or name one with --lab");

    int file = open(path, O_RDWR | O_CLOEXEC);
    bool mapped = file >= 0 && lseek(file, 0, SEEK_END) == sizeof *lab->board && map_board(lab, file);

    if (file >= 0)
        close(file);
    if (!mapped || strncmp(lab->board->version, ASYNET_VERSION, sizeof lab->board->version) != 0)
        return FAIL(failure, LAB_VARIABLE
                    " leads to no lab of this version of asynet; unset it, or open the lab again");
    read_topology(lab->board, &lab->topology);
    lab->fabric = (struct fabric){.topology = &lab->topology,
                                  .kind = lab->board->kind,
                                  .routed = true,
                                  .routing = lab->board->routing,
                                  .seed = lab->board->seed};
    return reserve_descriptors((size_t)lab->topology.node_count, failure) &&
           open_namespaces(lab, path, failure);
}

void lab_free(struct lab *lab)
{
    fabric_free(&lab->fabric);
    topology_free(&lab->topology);
    shared_free(lab->board, sizeof *lab->board);
}

bool lab_parse_node(const struct lab *lab, const char *text, int32_t *node, struct failure *failure)
{
    char *copy = format_text("%s", text);
    struct failure unknown;
    bool found = topology_parse_node(&lab->topology, copy, node, &unknown);

    for (int32_t other = 0; !found && other < lab->topology.node_count; other++)
        if ((found = strcasecmp(text, lab->board->nodes[other].host) == 0))
            *node = other;
    free(copy);
    return found || REFUSE(failure, "%s", unknown.text);
}

bool *lab_parse_nodes(const struct lab *lab, const char *text, struct failure *failure)
{
    size_t count = (size_t)lab->topology.node_count;
    bool *chosen = allocate(count, sizeof *chosen), valid = true;
    int32_t node;

    if (strcasecmp(text, "all") == 0)
        return memset(chosen, true, count);

    char *copy = format_text("%s", text), *rest = copy;

    for (char *name; valid && (name = text_split(&rest, ","));)
        if ((valid = lab_parse_node(lab, name, &node, failure)))
            chosen[node] = true;
    free(copy);
    if (!valid)
        free(chosen);
    return valid ? chosen : NULL;
}

struct link_model lab_link(const struct lab *lab, int32_t arc)
{
    struct link_model model = lab->board->models[arc];

    if (lab->board->is_cut[arc])
        model.loss = 1;
    return model;
}

void lab_copy_network(const struct lab *lab, struct topology *topology, struct link_table *links)
{
    read_topology(lab->board, topology);
    link_table_init(links, topology);
    for (int32_t arc = 0; arc < links->arc_count; arc++)
        link_table_patch(links, arc, &(struct link_patch){LINK_EVERY_SETTING, lab_link(lab, arc)});
}

bool lab_check(const struct lab *lab, const struct link_model *model, struct failure *failure)
{
    return lab->fabric.kind != FABRIC_NETEM || netem_check(model, failure) ||
           WITHIN(failure, "this needs a lab that was opened with --shaper builtin");
}

static bool tell_netem(struct lab *lab, int32_t arc, struct failure *failure)
{
    struct link_model model = lab_link(lab, arc);

    return lab->fabric.kind != FABRIC_NETEM ||
           fabric_shape(&lab->fabric, arc, &model, ++lab->board->changes, failure);
}

bool lab_shape(struct lab *lab, int32_t arc, const struct link_model *model, struct failure *failure)
{
    lab->board->models[arc] = *model;
    return tell_netem(lab, arc, failure);
}

bool lab_cut(struct lab *lab, int32_t arc, bool is_cut, struct failure *failure)
{
    if (lab->board->is_cut[arc] == is_cut)
        return true;
    lab->board->is_cut[arc] = is_cut;
    return tell_netem(lab, arc, failure);
}
