/* Registered memory. What others may reach is also registered with the carrier. */
#include "machine/ofi/carrier.h"
#include "machine/ofi/notices.h"
#include "machine/work/work.h"

#include <ranklab/random.h>
#include <stdlib.h>

struct region {
    struct fid_mr fid;
    struct domain *domain;
    struct shared_region *shared; /* NULL if it is for local use only */
    struct fid_mr *real;
    const void *address;
};

static uint64_t key_of(uint64_t domain, uint64_t key)
{
    return name_in(SHARED_REGION, rl_mix(domain, key));
}

const struct shared_region *shared_region(uint64_t domain, uint64_t key)
{
    return rl_shared_object(key_of(domain, key), sizeof(struct shared_region));
}

/* The turn lets those accesses land first that have come by now. */
static int close_region(struct fid *fid)
{
    RL_IN_LIBRARY();
    struct region *region = (struct region *)fid;
    if (region->shared != NULL) {
        rl_take_turn();
        rl_forget_shared_object(key_of(region->domain->id, region->fid.key));
        rl_close_memory(region->address);
        fi_close(&region->real->fid);
    }
    region->domain->users--;
    free(region);
    return 0;
}

static int bind_to_region(struct fid *fid, struct fid *bound, uint64_t flags)
{
    RL_IN_LIBRARY();
    const struct region *region = (struct region *)fid;
    if (bound->fclass == FI_CLASS_CNTR && (flags & FI_REMOTE_WRITE) && region->shared != NULL) {
        region->shared->counter = (struct counter *)bound;
        ask_for_notices();
    }
    return bound->fclass == FI_CLASS_CNTR || bound->fclass == FI_CLASS_EP ? 0 : -FI_EINVAL;
}

static int control_region(struct fid *fid, int command, void *argument)
{
    (void)fid, (void)argument;
    return command == FI_ENABLE || command == FI_REFRESH ? 0 : -FI_ENOSYS;
}

static int share(struct region *region, const struct fi_mr_attr *attr)
{
    static uint64_t real_keys;
    const struct iovec *whole = attr->mr_iov;
    struct shared_region *shared =
        rl_shared_object(key_of(region->domain->id, region->fid.key), sizeof *shared);
    if (attr->iov_count != 1)
        refuse("a region of several pieces");
    if (shared->is_open)
        return -FI_ENOKEY;
    const int result =
        fi_mr_reg(carrier_domain(), whole->iov_base, whole->iov_len,
                  FI_REMOTE_READ | FI_REMOTE_WRITE, 0, ++real_keys, 0, &region->real, NULL);
    if (result != 0)
        return result;
    const uintptr_t address = (uintptr_t)whole->iov_base;
    *shared =
        (struct shared_region){.is_open = true,
                               .access = attr->access,
                               .start = region->domain->takes_addresses ? address : attr->offset,
                               .length = whole->iov_len,
                               .real_start = carrier_takes_addresses() ? address : 0,
                               .real_key = fi_mr_key(region->real)};
    region->shared = shared;
    region->address = whole->iov_base;
    rl_open_memory(whole->iov_base, whole->iov_len);
    return 0;
}

static int register_described(struct fid *fid, const struct fi_mr_attr *attr, uint64_t flags,
                              struct fid_mr **made)
{
    static struct fi_ops ops = OBJECT_OPS(close_region, bind_to_region, control_region);
    (void)flags;
    RL_IN_LIBRARY();
    struct domain *domain = (struct domain *)fid;
    if (attr == NULL || attr->iov_count == 0)
        return -FI_EINVAL;
    struct region *region = rl_probe_memory(sizeof *region);
    region->fid =
        (struct fid_mr){{FI_CLASS_MR, attr->context, &ops},
                        region,
                        domain->chooses_keys ? ++domain->keys_chosen : attr->requested_key};
    region->domain = domain;
    const int result = attr->access & (FI_REMOTE_READ | FI_REMOTE_WRITE) ? share(region, attr) : 0;
    if (result != 0) {
        free(region);
        return result;
    }
    domain->users++;
    *made = &region->fid;
    return 0;
}

static int register_pieces(struct fid *fid, const struct iovec *pieces, size_t count,
                           uint64_t access, uint64_t offset, uint64_t key, uint64_t flags,
                           struct fid_mr **made, void *context)
{
    const struct fi_mr_attr attr = {.mr_iov = pieces,
                                    .iov_count = count,
                                    .access = access,
                                    .offset = offset,
                                    .requested_key = key,
                                    .context = context};
    return register_described(fid, &attr, flags, made);
}

static int register_whole(struct fid *fid, const void *address, size_t bytes, uint64_t access,
                          uint64_t offset, uint64_t key, uint64_t flags, struct fid_mr **made,
                          void *context)
{
    return register_pieces(fid, &(struct iovec){(void *)address, bytes}, 1, access, offset, key,
                           flags, made, context);
}

struct fi_ops_mr region_ops = {sizeof region_ops, register_whole, register_pieces,
                               register_described};
