/* Checks a one-sided call against the target's regions. Providers often drop a bad one unheard. */
#include "probe/ofi/transfers.h"

#include <inttypes.h>

static const char KIND[] = "bad-remote-access";

struct access {
    uint32_t site;
    int rank;
    uint64_t address;
    uint64_t bytes;
    uint64_t key;
    enum rl_access needs;
};

static uint64_t start_of(const struct rl_open_region *region)
{
    return region->access & BY_VIRTUAL_ADDRESS ? region->address : 0;
}

static bool fits_from(uint64_t start, const struct rl_open_region *region,
                      const struct access *access)
{
    return rl_region_holds(region, access->address - start + region->address, access->bytes);
}

static bool allows(const struct rl_open_region *region, const struct access *access)
{
    return (region->access & access->needs) &&
           ((region->access & HAS_UNKNOWN_START) || fits_from(start_of(region), region, access));
}

__attribute__((noreturn)) static void explain_bounds(const struct rl_open_region *region,
                                                     const struct access *access)
{
    const bool is_virtual = region->access & BY_VIRTUAL_ADDRESS;
    const char *modes = "If the target's mr_mode has FI_MR_VIRT_ADDR, give the region's address "
                        "there plus the offset. If not, give the offset alone.";
    if (is_virtual && access->address < region->length)
        rl_refuse(access->site, KIND, modes,
                  "an offset (%" PRIu64
                  ") is given where rank %d's provider wants a virtual address",
                  access->address, access->rank);
    if (!is_virtual && access->address - region->address < region->length)
        rl_refuse(access->site, KIND, modes,
                  "a virtual address is given where rank %d's provider wants an offset",
                  access->rank);
    rl_refuse(access->site, KIND,
              "Addresses and lengths count bytes, except that an atomic's count is of elements. "
              "Check too that the address and the key are both this target's.",
              "%" PRIu64 " bytes at offset %" PRId64 " reach outside rank %d's region of %" PRIu64
              " bytes",
              access->bytes, (int64_t)(access->address - start_of(region)), access->rank,
              region->length);
}

__attribute__((noreturn)) static void explain(const struct rl_open_region *region,
                                              const struct access *access)
{
    if (region == NULL)
        rl_refuse(access->site, KIND,
                  "The key is what fi_mr_key gave the target, which need not be the one it asked "
                  "for. The target is named by its fi_addr_t, not its rank, and must keep the "
                  "region open until every access is over.",
                  "rank %d has no open region with the key %" PRIu64, access->rank, access->key);
    if (!(region->access & access->needs))
        rl_refuse(access->site, KIND,
                  "In fi_mr_reg, FI_REMOTE_READ and FI_REMOTE_WRITE say what others may do. "
                  "FI_READ and FI_WRITE are about the owner's own calls.",
                  "rank %d registered this region without %s", access->rank,
                  access->needs == RL_MAY_READ ? "FI_REMOTE_READ" : "FI_REMOTE_WRITE");
    explain_bounds(region, access);
}

/* Each of a rank's domains has keys of its own, so any region with the key may be the one. */
static const struct rl_open_region *region_for(const struct access *access)
{
    size_t count;
    const struct rl_open_region *regions = rl_regions_of(access->rank, &count), *nearest = NULL;
    if (regions == NULL)
        return NULL;
    for (const struct rl_open_region *region = regions; region < regions + count; region++) {
        if (region->serial == 0 || region->api != RL_API_OFI || region->key != access->key)
            continue;
        if (allows(region, access))
            return region;
        nearest = region;
    }
    explain(nearest, access);
}

void check_remote_access(const struct transfer *transfer, struct attempt *attempt, int rank)
{
    if (rank < 0 || (transfer->endpoint->domain->mr_mode & FI_MR_RAW))
        return;
    const bool reads = transfer->kind == RL_OP_GET || transfer->only_reads;
    for (uint32_t i = 0; i < transfer->target_count; i++) {
        const struct target *target = &transfer->targets[i];
        const struct access access = {.site = attempt->site,
                                      .rank = rank,
                                      .address = target->address,
                                      .bytes = transfer->form == GIVES_FLAGS
                                                   ? bytes_in(transfer, target->count)
                                                   : attempt->bytes,
                                      .key = target->key,
                                      .needs = reads ? RL_MAY_READ : RL_MAY_WRITE};
        const struct rl_open_region *region = access.bytes > 0 ? region_for(&access) : NULL;
        if (region == NULL)
            continue;
        const uint64_t offset = access.address - start_of(region);
        if (i == 0)
            attempt->offset = offset;
        if (attempt->checks != NULL)
            add_reach(attempt->checks, region, offset, access.bytes);
    }
}
