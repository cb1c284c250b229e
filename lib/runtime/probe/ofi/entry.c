/* The two functions that are replaced by name. Every other wrapper hangs from fi_fabric's. */
#include "probe/ofi/entry.h"
#include "probe/core/streams.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *real_function(const char *name)
{
    /* RTLD_NEXT misses a library that came in with a plug-in, as an MPI library's does. */
    void *function = dlsym(RTLD_NEXT, name);
    void *library = function == NULL ? dlopen("libfabric.so.1", RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (library != NULL) {
        function = dlsym(library, name);
        dlclose(library);
    }
    if (function == NULL) {
        fprintf(stderr, "%s is called, but libfabric is not loaded: link with -lfabric.\n", name);
        exit(EXIT_FAILURE);
    }
    return function;
}

/* What libfabric or MPI opens for itself is no concern of the program's, and is left unwrapped. */
bool is_programs(const void *caller)
{
    static const char *const prefixes[] = {"libfabric.", "libmpi.", "libopen-", "mca_", "libmca_"};
    Dl_info module;
    if (!rl_recording() || provider_depth > 0)
        return false;
    if (dladdr(caller, &module) == 0 || module.dli_fname == NULL)
        return true;
    const char *name = basename(module.dli_fname);
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return false;
    return strstr(name, "-fi.so") == NULL; /* a provider that is a library of its own */
}

/* A provider may keep any mode that the hints offer. Those that need no hardware never do. */
static void keep_context_mode(uint64_t offered, struct fi_info *list)
{
    const uint64_t kept = offered & FI_CONTEXT ? FI_CONTEXT : offered & FI_CONTEXT2;
    for (struct fi_info *info = list; info != NULL; info = info->next)
        if (!(info->mode & (FI_CONTEXT | FI_CONTEXT2)))
            info->mode |= kept;
}

int fi_getinfo(uint32_t version, const char *node, const char *service, uint64_t flags,
               const struct fi_info *hints, struct fi_info **info)
{
    __typeof__(fi_getinfo) *real = (__typeof__(real))real_function(__func__);
    if (!is_programs(RL_CALLER()))
        return real(version, node, service, flags, hints, info);
    note(rl_site(RL_API_OFI, __func__, RL_CALLER()));
    rl_follow_streams();
    const struct crash_handlers handlers = save_crash_handlers();
    const int result = IN_PROVIDER(real(version, node, service, flags, hints, info));
    restore_crash_handlers(&handlers);
    if (result == 0 && hints != NULL && rl_strict())
        keep_context_mode(hints->mode, *info);
    return result;
}

int fi_fabric(struct fi_fabric_attr *attr, struct fid_fabric **fabric, void *context)
{
    __typeof__(fi_fabric) *real = (__typeof__(real))real_function(__func__);
    if (!is_programs(RL_CALLER()))
        return real(attr, fabric, context);
    const int result = IN_PROVIDER(real(attr, fabric, context));
    if (result == 0)
        adopt_fabric(*fabric, rl_site(RL_API_OFI, __func__, RL_CALLER()));
    return result;
}
