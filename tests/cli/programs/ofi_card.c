/*
 * The conformance tests, on a provider that asks for what a network card's would. A program's own
 * fi_getinfo comes before the library's, which lets it play that provider's part.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "comm.c" // NOLINT(bugprone-suspicious-include)

#include <dlfcn.h>
#include <rdma/fabric.h>

int fi_getinfo(uint32_t version, const char *node, const char *service, uint64_t flags,
               const struct fi_info *hints, struct fi_info **info)
{
    __typeof__(fi_getinfo) *real = (__typeof__(real))dlsym(RTLD_NEXT, "fi_getinfo");
    const int wanted = FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY;
    static int depth; /* layered providers ask the library for themselves */
    depth++;
    const int result = real(version, node, service, flags, hints, info);
    if (--depth > 0)
        return result;
    EXPECT(result == 0 && (hints->domain_attr->mr_mode & wanted) == wanted);
    EXPECT(hints->mode & FI_CONTEXT2);
    (*info)->domain_attr->mr_mode = wanted;
    (*info)->mode |= FI_CONTEXT2;
    (*info)->tx_attr->inject_size = 2;
    return result;
}
