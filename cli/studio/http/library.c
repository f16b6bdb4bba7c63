#include "cli/studio/http/library.h"

#include <dlfcn.h>

struct mhd mhd;

bool mhd_load(struct failure *failure)
{
    void *library = dlopen("libmicrohttpd.so.12", RTLD_NOW);
    bool is_whole = library;

#define FIND(name) is_whole = is_whole && (mhd.name = dlsym(library, "MHD_" #name));
    MHD_FUNCTIONS(FIND)
#undef FIND
    return is_whole || FAIL(failure, "the studio needs the package libmicrohttpd12: %s", dlerror());
}
