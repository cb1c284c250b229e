#include "machine/ucp/library.h"

#include <dlfcn.h>

/* Not RTLD_NEXT, which misses a library that an MPI plug-in has loaded for itself. */
void *real_function(const char *name)
{
    static void *library;
    if (library == NULL)
        library = dlopen("libucp.so.0", RTLD_LAZY);
    void *function = library != NULL ? dlsym(library, name) : NULL;
    if (function == NULL)
        rl_cannot_model(NULL, "the modelled machine cannot find %s: %s", name, dlerror());
    return function;
}
