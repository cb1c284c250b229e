/* Lists each registered region in the directory, where the ranks that use it can check theirs. */
#include "probe/core/exposed.h"
#include "probe/ofi/transfers.h"
#include "trace/device.h"

struct region {
    struct object object;
    const struct domain *domain;
    struct rl_open_region *listed; /* NULL if there was no room */
    struct rl_exposure *exposure;
};

static void closed(struct object *object)
{
    rl_end_exposure(((struct region *)object)->exposure);
    rl_unlist_region(((struct region *)object)->listed);
}

static const struct object_class region_class = {.noun = "memory region", .closed = closed};

static struct region *region_of(const struct fid *fid)
{
    return (struct region *)RECORD_OF(fid->ops, struct object, ops);
}

static uint16_t counting_traits(uint64_t flags)
{
    return (flags & FI_REMOTE_READ ? COUNTS_READS : 0) |
           (flags & FI_REMOTE_WRITE ? COUNTS_WRITES : 0);
}

static void count_in(const struct region *region, uint64_t flags)
{
    if (region->listed == NULL)
        return;
    region->listed->access |= counting_traits(flags);
    rl_update_region(region->listed);
}

static int bind_object(struct fid *fid, struct fid *bound, uint64_t flags)
{
    const struct region *region = region_of(fid);
    const int result = IN_PROVIDER(region->object.ops.real->bind(fid, bound, flags));
    struct counter *counter = record_of(bound, &counter_class);
    if (result == 0 && counter != NULL) {
        counter->counts_remote_accesses = true;
        count_in(region, flags | FI_REMOTE_WRITE);
    }
    return result;
}

/* Under FI_MR_ENDPOINT a region gets its key only when it is enabled. */
static int control(struct fid *fid, int command, void *argument)
{
    const struct region *region = region_of(fid);
    const int result = IN_PROVIDER(region->object.ops.real->control(fid, command, argument));
    if (region->listed != NULL) {
        region->listed->key = fi_mr_key((struct fid_mr *)fid);
        rl_update_region(region->listed);
    }
    return result;
}

void count_remote_accesses(struct domain *domain, uint64_t flags)
{
    lock_records();
    domain->counted |= flags;
    for (struct object *object = newest_object; object != NULL; object = object->older) {
        const struct region *region = (struct region *)object;
        if (object->class == &region_class && region->domain == domain)
            count_in(region, flags);
    }
    unlock_records();
}

static uint16_t traits_of(const struct domain *domain, const struct fi_mr_attr *attr)
{
    return (attr->access & FI_REMOTE_READ ? RL_MAY_READ : 0) |
           (attr->access & FI_REMOTE_WRITE ? RL_MAY_WRITE : 0) |
           (domain->mr_mode & FI_MR_VIRT_ADDR ? BY_VIRTUAL_ADDRESS : 0) |
           counting_traits(domain->counted) | (attr->iov_count > 1 ? IS_SCATTERED : 0) |
           (attr->offset != 0 ? HAS_UNKNOWN_START : 0);
}

/* To its peers, a region of several pieces is one run that starts where the first does. */
static void adopt_region(struct fid_mr *mr, const struct domain *domain,
                         const struct fi_mr_attr *attr, uint32_t site)
{
    struct region *region = adopt(&mr->fid, &region_class, sizeof *region, site);
    region->object.ops.own.bind = bind_object;
    region->object.ops.own.control = control;
    region->domain = domain;
    struct rl_open_region entry = {
        .api = RL_API_OFI,
        .access = traits_of(domain, attr),
        .address = attr->iov_count > 0 ? (uintptr_t)attr->mr_iov[0].iov_base : 0,
        .key = fi_mr_key(mr)};
    for (size_t i = 0; i < attr->iov_count; i++)
        entry.length += attr->mr_iov[i].iov_len;
    /* CUDA's host code has no hooks. */
    if ((entry.access & (RL_MAY_READ | RL_MAY_WRITE)) && has_known_addresses(&entry))
        region->exposure = rl_expose((struct rl_range){entry.address, entry.address + entry.length},
                                     rl_device_bytes == NULL);
    region->listed = rl_list_region(&entry);
}

static const struct domain *domain_of(const struct fid *fid)
{
    return RECORD_OF(((const struct fid_domain *)fid)->mr, struct domain, mr);
}

static int register_list(struct fid *fid, const struct iovec *list, size_t count, uint64_t access,
                         uint64_t offset, uint64_t key, uint64_t flags, struct fid_mr **mr,
                         void *context)
{
    const uint32_t site = SITE("fi_mr_regv");
    const int result = IN_PROVIDER(
        domain_of(fid)->mr.real->regv(fid, list, count, access, offset, key, flags, mr, context));
    const struct fi_mr_attr attr = {
        .mr_iov = list, .iov_count = count, .access = access, .offset = offset};
    if (result == 0 && site != 0)
        adopt_region(*mr, domain_of(fid), &attr, site);
    return result;
}

static int register_one(struct fid *fid, const void *base, size_t bytes, uint64_t access,
                        uint64_t offset, uint64_t key, uint64_t flags, struct fid_mr **mr,
                        void *context)
{
    const uint32_t site = SITE("fi_mr_reg");
    const int result = IN_PROVIDER(
        domain_of(fid)->mr.real->reg(fid, base, bytes, access, offset, key, flags, mr, context));
    const struct iovec piece = {(void *)base, bytes};
    const struct fi_mr_attr attr = {
        .mr_iov = &piece, .iov_count = 1, .access = access, .offset = offset};
    if (result == 0 && site != 0)
        adopt_region(*mr, domain_of(fid), &attr, site);
    return result;
}

static int register_described(struct fid *fid, const struct fi_mr_attr *attr, uint64_t flags,
                              struct fid_mr **mr)
{
    const uint32_t site = SITE("fi_mr_regattr");
    const int result = IN_PROVIDER(domain_of(fid)->mr.real->regattr(fid, attr, flags, mr));
    if (result == 0 && site != 0)
        adopt_region(*mr, domain_of(fid), attr, site);
    return result;
}

void watch_registrations(struct fi_ops_mr *table)
{
    table->reg = register_one;
    table->regv = register_list;
    table->regattr = register_described;
}
