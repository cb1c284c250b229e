/* The two functions that are replaced by name, and the objects that only open others. */
#include "machine/ofi/carrier.h"

#include "probe/core/next.h"

#include <dlfcn.h>
#include <stdio.h>

/* Not RTLD_NEXT, which misses a library that an MPI plug-in has loaded for itself. */
void *real_function(const char *name)
{
    static void *library;
    if (library == NULL)
        library = dlopen("libfabric.so.1", RTLD_LAZY);
    void *function = library != NULL ? dlsym(library, name) : NULL;
    if (function == NULL)
        rl_cannot_model(NULL, "the modelled machine cannot find %s: %s", name, dlerror());
    return function;
}

void refuse(const char *what)
{
    rl_cannot_model("The program may well be right. Run it without --machine.",
                    "a modelled machine does not support %s", what);
}

int not_implemented(void)
{
    return -FI_ENOSYS;
}

const char *error_text(void *queue, int error, const void *data, char *text, size_t room)
{
    (void)queue, (void)data;
    const char *words = REAL(fi_strerror)(error);
    if (text != NULL)
        snprintf(text, room, "%s", words);
    return words;
}

static __thread bool is_listing_providers;

/*
 * As it loads, the verbs provider reads all the kernel's symbols, to learn about devices' memory.
 * That takes a seventh of a second, which ranks that run in turn would spend one after another.
 */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved
FILE *fopen(const char *path, const char *mode)
{
    const bool is_spared = is_listing_providers && strcmp(path, "/proc/kallsyms") == 0;
    return RL_NEXT(fopen)(is_spared ? "/dev/null" : path, mode);
}

int fi_getinfo(uint32_t version, const char *node, const char *service, uint64_t flags,
               const struct fi_info *hints, struct fi_info **info)
{
    rl_join_machine_late();
    if (!rl_is_modelled())
        return REAL(fi_getinfo)(version, node, service, flags, hints, info);
    RL_IN_LIBRARY();
    struct fi_info *copy = hints != NULL ? REAL(fi_dupinfo)(hints) : NULL;
    if (copy != NULL) /* the real library must not be shown an object of the layer's */
        copy->handle = NULL;
    if (copy != NULL && copy->fabric_attr != NULL)
        copy->fabric_attr->fabric = NULL;
    if (copy != NULL && copy->domain_attr != NULL)
        copy->domain_attr->domain = NULL;
    is_listing_providers = true;
    const int result = REAL(fi_getinfo)(version, node, service, flags, copy, info);
    is_listing_providers = false;
    REAL(fi_freeinfo)(copy);
    return result;
}

DEFINE_REFUSAL(refuse_scalable, "scalable endpoints")
DEFINE_REFUSAL(refuse_shared_contexts, "shared transmit or receive contexts")
DEFINE_REFUSAL(refuse_sets, "poll sets or wait sets")

static int query_atomic(struct fid_domain *domain, enum fi_datatype datatype, enum fi_op op,
                        struct fi_atomic_attr *attr, uint64_t flags)
{
    (void)domain;
    RL_IN_LIBRARY();
    return fi_query_atomic(carrier_domain(), datatype, op, attr, flags);
}

static int close_domain(struct fid *fid)
{
    struct domain *domain = (struct domain *)fid;
    if (domain->users > 0)
        return -FI_EBUSY;
    domain->fabric->users--;
    return 0;
}

/* A domain's event queue hears only of what is done asynchronously, which here is nothing. */
static int bind_to_domain(struct fid *domain, struct fid *bound, uint64_t flags)
{
    (void)domain;
    if (flags & FI_REG_MR)
        refuse("asynchronous registration");
    return bound->fclass == FI_CLASS_EQ ? 0 : -FI_EINVAL;
}

static int open_domain(struct fid_fabric *fabric, struct fi_info *info, struct fid_domain **made,
                       void *context)
{
    static struct fi_ops object_ops = OBJECT_OPS(close_domain, bind_to_domain, not_implemented);
    static struct fi_ops_domain ops = {.size = offsetof(struct fi_ops_domain, query_collective),
                                       .av_open = open_vector,
                                       .cq_open = open_queue,
                                       .endpoint = open_endpoint,
                                       .scalable_ep = ANY_TYPE(refuse_scalable),
                                       .cntr_open = open_counter,
                                       .poll_open = ANY_TYPE(refuse_sets),
                                       .stx_ctx = ANY_TYPE(refuse_shared_contexts),
                                       .srx_ctx = ANY_TYPE(refuse_shared_contexts),
                                       .query_atomic = query_atomic};
    static uint64_t opened;
    RL_IN_LIBRARY();
    if (info == NULL || info->domain_attr == NULL)
        return -FI_EINVAL;
    if (++opened >> (PROCESS_SHIFT - DOMAIN_SHIFT) != 0)
        refuse("so many domains in one rank");
    /* Before version 1.5 the modes were two whole packages, and 1 was the one with addresses. */
    const int mode = info->domain_attr->mr_mode == 1 ? FI_MR_VIRT_ADDR | FI_MR_PROV_KEY
                                                     : info->domain_attr->mr_mode;
    struct domain *domain = rl_probe_memory(sizeof *domain);
    *domain = (struct domain){.fid = {{FI_CLASS_DOMAIN, context, &object_ops}, &ops, &region_ops},
                              .fabric = (struct fabric *)fabric,
                              .id = (uint64_t)rl_own_rank << PROCESS_SHIFT | opened << DOMAIN_SHIFT,
                              .address_format = info->addr_format,
                              .takes_addresses = mode & FI_MR_VIRT_ADDR,
                              .chooses_keys = mode & FI_MR_PROV_KEY};
    domain->fabric->users++;
    *made = &domain->fid;
    return 0;
}

static struct waitable *waitable_in(struct fid *fid)
{
    if (fid->fclass == FI_CLASS_CQ)
        return &((struct queue *)fid)->waitable;
    if (fid->fclass == FI_CLASS_CNTR)
        return &((struct counter *)fid)->waitable;
    return fid->fclass == FI_CLASS_EQ ? &((struct events *)fid)->waitable : NULL;
}

static int try_to_wait(struct fid_fabric *fabric, struct fid **fids, int count)
{
    (void)fabric;
    RL_IN_LIBRARY();
    for (int i = 0; i < count; i++) {
        const struct waitable *waitable = waitable_in(fids[i]);
        if (waitable == NULL || !waitable->can_wait)
            return -FI_EINVAL;
        if (waitable->is_ready(fids[i]))
            return -FI_EAGAIN;
    }
    return 0;
}

static int close_fabric(struct fid *fid)
{
    return ((struct fabric *)fid)->users > 0 ? -FI_EBUSY : 0;
}

int fi_fabric(struct fi_fabric_attr *attr, struct fid_fabric **fabric, void *context)
{
    static struct fi_ops object_ops = OBJECT_OPS(close_fabric, not_implemented, not_implemented);
    static struct fi_ops_fabric ops = {.size =
                                           offsetof(struct fi_ops_fabric, trywait) + sizeof(void *),
                                       .domain = open_domain,
                                       .passive_ep = open_passive_endpoint,
                                       .eq_open = open_events,
                                       .wait_open = ANY_TYPE(refuse_sets),
                                       .trywait = try_to_wait};
    if (!rl_is_modelled())
        return REAL(fi_fabric)(attr, fabric, context);
    if (attr == NULL || attr->prov_name == NULL || attr->name == NULL)
        return -FI_EINVAL;
    struct fabric *own = rl_probe_memory(sizeof *own);
    own->fid =
        (struct fid_fabric){{FI_CLASS_FABRIC, context, &object_ops}, &ops, attr->api_version};
    *fabric = &own->fid;
    return 0;
}
