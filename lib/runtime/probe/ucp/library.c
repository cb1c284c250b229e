#include "probe/ucp/library.h"

#include <dlfcn.h>
#include <pthread.h>

struct rl_ucp_library rl_ucp;
__thread struct rl_ucp_thread rl_ucp_self;

/* A modelled machine's layer comes first, where there is one. */
static void *beneath(void *model, void *library, const char *name)
{
    void *function = model != NULL ? dlsym(model, name) : NULL;
    return function != NULL ? function : dlsym(library, name);
}

/*
 * Not RTLD_NEXT, which misses a library that an MPI plug-in has loaded for itself. The handle is
 * kept, so the addresses stay true when the plug-in is closed.
 */
static void find(void)
{
    void *library = dlopen("libucp.so.0", RTLD_LAZY);
    if (library == NULL)
        rl_refuse(0, "unsupported", NULL, "the probe cannot find UCP: %s", dlerror());
    void *model = dlopen("libranklab-machine-ucp.so", RTLD_LAZY | RTLD_NOLOAD);
#define FIND(name) rl_ucp.name = (__typeof__(rl_ucp.name))beneath(model, library, "ucp_" #name);
    RL_UCP_FUNCTIONS(FIND)
    rl_ucp.status_string = (const char *(*)(ucs_status_t))dlsym(library, "ucs_status_string");
}

void rl_ucp_find_library(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find);
}
