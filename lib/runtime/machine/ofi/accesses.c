/* Reads, writes and atomics. Each is really made, from start to end, at the moment that it arrives.
 */
#include "machine/ofi/carrier.h"
#include "machine/ofi/notices.h"
#include "machine/ofi/transfers.h"

#include <stdlib.h>

struct open_access {
    struct rl_activity activity;
    struct endpoint *endpoint;
    uint64_t target;
    struct access access; /* of whose lists only `results` is still there */
    size_t bytes;
    char *operands, *comparands;
    bool owns_operands;
    int error;
    struct fi_rma_iov targets[];
};

/* What goes to one of an access's targets. */
struct part {
    const struct open_access *whole;
    size_t offset;
    char *results;
    struct fi_rma_iov real;
};

/* Each form that is used here completes only when it is over at the target. */
static ssize_t issue(const void *argument, fi_addr_t address, void *context)
{
    const struct part *part = argument;
    const struct access *access = &part->whole->access;
    const struct fi_rma_iov *to = &part->real;
    char *operands = part->whole->operands + part->offset;
    if (access->kind == (FI_RMA | FI_READ))
        return fi_read(carrier(), part->results, to->len, NULL, address, to->addr, to->key,
                       context);
    if (access->kind == (FI_RMA | FI_WRITE))
        return fi_writemsg(carrier(),
                           &(struct fi_msg_rma){&(struct iovec){operands, to->len}, NULL, 1,
                                                address, to, 1, context, 0},
                           FI_COMPLETION | FI_DELIVERY_COMPLETE);
    const size_t count = to->len / access->element_bytes;
    if (access->comparands.count > 0)
        return fi_compare_atomic(carrier(), operands, count, NULL,
                                 part->whole->comparands + part->offset, NULL, part->results, NULL,
                                 address, to->addr, to->key, access->datatype, access->op, context);
    return fi_fetch_atomic(carrier(), operands, count, NULL, part->results, NULL, address, to->addr,
                           to->key, access->datatype, access->op, context);
}

static uint64_t rights_for(const struct access *access)
{
    const bool writes = access->operands.count > 0;
    return (writes ? FI_REMOTE_WRITE : 0) | (access->kind & FI_READ ? FI_REMOTE_READ : 0);
}

static bool allows(const struct shared_region *region, const struct fi_rma_iov *target,
                   uint64_t rights)
{
    const uint64_t offset = target->addr - region->start;
    return region->is_open && (region->access & rights) == rights &&
           target->addr >= region->start && offset <= region->length &&
           target->len <= region->length - offset;
}

static void tell_target(const struct open_access *open, const struct shared_region *region)
{
    const struct access *access = &open->access;
    const uint64_t has_data = access->kind & FI_WRITE ? access->flags & FI_REMOTE_CQ_DATA : 0;
    const uint64_t flags = (access->kind & (FI_RMA | FI_ATOMIC)) | has_data |
                           (access->kind & FI_WRITE ? FI_REMOTE_WRITE : FI_REMOTE_READ);
    if (has_data || wants_notices(process_of(open->target)))
        post_notice(
            &(struct notice){.kind = ACCESSED,
                             .sender = open->endpoint->id,
                             .target = open->target,
                             .access = {{.flags = flags, .len = open->bytes, .data = access->data},
                                        region != NULL ? region->counter : NULL}});
}

/* The program's provider may allow a longer atomic than the carrier does. */
static int reach(const struct open_access *open, const struct shared_region *region,
                 const struct fi_rma_iov *target, size_t offset, char *results)
{
    const struct access *access = &open->access;
    const size_t most =
        access->kind & FI_ATOMIC ? access->most_elements * access->element_bytes : target->len;
    int error = 0;
    for (size_t done = 0; error == 0 && done < target->len; done += most) {
        const size_t left = target->len - done;
        const struct part part = {open,
                                  offset + done,
                                  results != NULL ? results + offset + done : NULL,
                                  {region->real_start + (target->addr - region->start) + done,
                                   left < most ? left : most, region->real_key}};
        error = perform_really(process_of(open->target), issue, &part);
    }
    return error;
}

static void on_arrival(struct rl_activity *activity)
{
    struct open_access *open = (struct open_access *)activity;
    const struct access *access = &open->access;
    const bool is_direct = access->results.count == 1 || access->kind == (FI_RMA | FI_WRITE);
    char *staged = is_direct ? NULL : rl_probe_memory(open->bytes);
    char *results = access->results.count == 1 ? access->results.each->iov_base : staged;
    const struct shared_region *region = NULL;
    size_t offset = 0;
    for (size_t i = 0; i < access->target_count && open->error == 0; i++) {
        const struct fi_rma_iov *target = &open->targets[i];
        if (target->len == 0)
            continue;
        region = shared_region(domain_of(open->target), target->key);
        open->error = allows(region, target, rights_for(access))
                          ? reach(open, region, target, offset, results)
                          : FI_EACCES;
        offset += target->len;
    }
    if (open->error == 0 && staged != NULL)
        scatter(access->results, staged, open->bytes);
    if (open->error == 0)
        tell_target(open, region);
    free(staged);
}

static void on_reply(struct rl_activity *activity)
{
    struct open_access *open = (struct open_access *)activity;
    const struct access *access = &open->access;
    open->endpoint->open_accesses--;
    report(open->endpoint, access->kind & FI_READ ? READS : WRITES, access->flags,
           (struct completion){.entry = {.op_context = access->context, .flags = access->kind},
                               .source = FI_ADDR_NOTAVAIL,
                               .error = open->error});
    if (open->owns_operands)
        free(open->operands);
    free(open->comparands);
    free((void *)access->results.each);
    free(open);
}

/* The targets may have more room than there are bytes, but not less. */
static bool copy_targets(struct open_access *open)
{
    size_t left = open->bytes;
    for (size_t i = 0; i < open->access.target_count; i++) {
        struct fi_rma_iov *target = &open->targets[i];
        *target = open->access.targets[i];
        target->len = target->len < left ? target->len : left;
        left -= target->len;
    }
    return left == 0;
}

ssize_t start_access(struct fid_ep *fid, struct access access)
{
    RL_IN_LIBRARY();
    const size_t out = size_of(access.operands), back = size_of(access.results);
    const size_t bytes = access.operands.count > 0 ? out : back;
    struct open_access *open =
        rl_probe_memory(sizeof *open + access.target_count * sizeof *open->targets);
    *open = (struct open_access){.activity = {.on_arrival = on_arrival, .on_completion = on_reply},
                                 .endpoint = (struct endpoint *)fid,
                                 .access = access,
                                 .bytes = bytes};
    const bool fits = copy_targets(open) && (access.results.count == 0 || back >= bytes) &&
                      (access.comparands.count == 0 || size_of(access.comparands) >= bytes);
    const ssize_t result =
        fits ? find_target(open->endpoint, access.address, access.flags, bytes, &open->target)
             : -FI_EINVAL;
    if (result != 0) {
        free(open);
        return result;
    }
    open->owns_operands = access.operands.count != 1 || (access.flags & FI_INJECT);
    open->operands = open->owns_operands ? gather(access.operands) : access.operands.each->iov_base;
    open->comparands = gather(access.comparands);
    open->access.results = copy_of(access.results);
    open->endpoint->open_accesses++;
    rl_start_access(&open->activity, (struct rl_sim_access){process_of(open->target),
                                                            out + size_of(access.comparands),
                                                            access.kind & FI_READ ? bytes : 0});
    return 0;
}
