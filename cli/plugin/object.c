#include "cli/plugin/object.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#if __ELF_NATIVE_CLASS == 64
#define SYMBOL_INDEX ELF64_R_SYM
#else
#define SYMBOL_INDEX ELF32_R_SYM
#endif

struct survey {
    struct object *object;
    const struct link_map *map;
};

static char *address_in(const struct link_map *map, uintptr_t offset)
{
    return (char *)(map->l_addr + offset); /* NOLINT(performance-no-int-to-ptr): ELF has only integers */
}

static uintptr_t dynamic_value(const struct link_map *map, int tag)
{
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* On most processors the loader has turned these offsets into addresses. */
static const char *dynamic_table(const struct link_map *map, int tag)
{
    uintptr_t value = dynamic_value(map, tag);

    return address_in(map, value < map->l_addr ? value : value - map->l_addr);
}

/* Both forms of relocation begin alike. */
static void add_imports(const struct survey *survey, int table_tag, int size_tag, bool has_addends)
{
    const struct link_map *map = survey->map;
    const ElfW(Sym) *symbols = (const void *)dynamic_table(map, DT_SYMTAB);
    const char *table = dynamic_table(map, table_tag), *names = dynamic_table(map, DT_STRTAB);

    for (size_t at = 0; at < dynamic_value(map, size_tag);
         at += has_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel))) {
        const ElfW(Rel) *relocation = (const void *)(table + at);
        const ElfW(Sym) *symbol = &symbols[SYMBOL_INDEX(relocation->r_info)];

        if (symbol->st_name && symbol->st_shndx == SHN_UNDEF)
            PUSH(survey->object->imports,
                 (struct import){names + symbol->st_name, (void **)address_in(map, relocation->r_offset),
                                 ELF32_ST_TYPE(symbol->st_info) == STT_OBJECT});
    }
}

static int survey_segments(struct dl_phdr_info *loaded, size_t size, void *context)
{
    const struct survey *survey = context;

    if (loaded->dlpi_name != survey->map->l_name)
        return false;
    for (const ElfW(Phdr) *part = loaded->dlpi_phdr; part < loaded->dlpi_phdr + loaded->dlpi_phnum; part++) {
        struct region region = {address_in(survey->map, part->p_vaddr), part->p_memsz};

        if (part->p_type == PT_LOAD && part->p_flags & PF_W)
            PUSH(survey->object->globals, region);
        if (part->p_type == PT_LOAD && part->p_flags & PF_X && !(part->p_flags & PF_W))
            survey->object->code = region;
        if (part->p_type == PT_GNU_RELRO)
            survey->object->sealed = region;
        survey->object->has_thread_locals |= part->p_type == PT_TLS;
    }
    return true;
}

void object_survey(struct object *object, void *handle)
{
    struct survey survey = {object};

    dlinfo(handle, RTLD_DI_LINKMAP, (void *)&survey.map);
    dl_iterate_phdr(survey_segments, &survey);
    add_imports(&survey, DT_JMPREL, DT_PLTRELSZ, dynamic_value(survey.map, DT_PLTREL) == DT_RELA);
    add_imports(&survey, DT_RELA, DT_RELASZ, true);
    add_imports(&survey, DT_REL, DT_RELSZ, false);
}

static uint64_t hash_globals(const struct object *object)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < object->globals.count; i++) {
        struct region region = object->globals.at[i];
        size_t constant = region.start == object->sealed.start ? object->sealed.size : 0;

        if (constant < region.size)
            hash += XXH3_64bits(region.start + constant, region.size - constant);
    }
    return hash;
}

void object_accept_globals(struct object *object)
{
    object->accepted = hash_globals(object);
}

bool object_changed_globals(const struct object *object)
{
    return hash_globals(object) != object->accepted;
}

void object_redirect(const struct object *object, const struct import *import, void *function)
{
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    char *page = (char *)import->slot - (uintptr_t)import->slot % page_size;
    /* The loader seals only whole pages. */
    bool is_sealed = page + page_size > object->sealed.start &&
                     page + page_size <= object->sealed.start + object->sealed.size;

    if (mprotect(page, page_size, PROT_READ | PROT_WRITE) == 0)
        *import->slot = function;
    if (is_sealed)
        mprotect(page, page_size, PROT_READ);
}
