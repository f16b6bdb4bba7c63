/* What the kernel says of this process's own memory. */
#ifndef BASE_OS_MAPPINGS_H
#define BASE_OS_MAPPINGS_H

#include <stdbool.h>
#include <stdint.h>

/* Whether the number is an address at which the process may write. It is quick for a small number. */
bool is_writable_address(uintptr_t number);

#endif
