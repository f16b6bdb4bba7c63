#include "engine/supervisor.h"

struct supervisor supervisor;

/* The linker puts these around the program. */
extern const char program_start[] __asm__("__executable_start"), program_end[] __asm__("_end");

bool is_built_in(const void *address)
{
    return (uintptr_t)address >= (uintptr_t)program_start && (uintptr_t)address < (uintptr_t)program_end;
}
