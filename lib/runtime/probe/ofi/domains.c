/* Fabrics and domains, whose work is to open other objects. */
#include "probe/ofi/entry.h"

struct fabric {
    struct object object;
    TABLE(struct fi_ops_fabric) ops;
};

static const struct object_class fabric_class = {.noun = "fabric"};
static const struct object_class domain_class = {.noun = "domain"};

static struct domain *domain_of(const struct fid_domain *fid)
{
    return RECORD_OF(fid->ops, struct domain, ops);
}

static int av_open(struct fid_domain *fid, struct fi_av_attr *attr, struct fid_av **av,
                   void *context)
{
    const uint32_t site = SITE("fi_av_open");
    const int result = IN_PROVIDER(domain_of(fid)->ops.real->av_open(fid, attr, av, context));
    if (result == 0 && site != 0)
        adopt_vector(*av, domain_of(fid), attr, site);
    return result;
}

static int cq_open(struct fid_domain *fid, struct fi_cq_attr *attr, struct fid_cq **cq,
                   void *context)
{
    const uint32_t site = SITE("fi_cq_open");
    return site != 0 && attr != NULL
               ? open_queue(fid, domain_of(fid), attr, cq, context, site)
               : IN_PROVIDER(domain_of(fid)->ops.real->cq_open(fid, attr, cq, context));
}

static int cntr_open(struct fid_domain *fid, struct fi_cntr_attr *attr, struct fid_cntr **cntr,
                     void *context)
{
    const uint32_t site = SITE("fi_cntr_open");
    const int result = IN_PROVIDER(domain_of(fid)->ops.real->cntr_open(fid, attr, cntr, context));
    if (result == 0 && site != 0)
        adopt_counter(*cntr, site);
    return result;
}

static int endpoint(struct fid_domain *fid, struct fi_info *info, struct fid_ep **ep, void *context)
{
    const uint32_t site = SITE("fi_endpoint");
    const struct crash_handlers handlers = save_crash_handlers();
    const int result = IN_PROVIDER(domain_of(fid)->ops.real->endpoint(fid, info, ep, context));
    restore_crash_handlers(&handlers);
    if (result == 0 && site != 0)
        adopt_endpoint(*ep, domain_of(fid), info, site);
    return result;
}

static int scalable_endpoint(struct fid_domain *fid, struct fi_info *info, struct fid_ep **ep,
                             void *context)
{
    if (SITE("fi_scalable_ep") != 0)
        rl_raise_flags(RL_STATE_UNMODELLED); /* its transfers will not be seen */
    return IN_PROVIDER(domain_of(fid)->ops.real->scalable_ep(fid, info, ep, context));
}

/* Before version 1.5 the modes were two whole packages, and 1 was the one with addresses. */
static int mode_bits(const struct fi_info *info)
{
    const int basic = 1, mode = info->domain_attr != NULL ? info->domain_attr->mr_mode : 0;
    return mode == basic ? FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY : mode;
}

static void adopt_domain(struct fid_domain *fid, const struct fi_info *info, uint32_t site)
{
    struct domain *domain = adopt(&fid->fid, &domain_class, sizeof *domain, site);
    domain->mr_mode = mode_bits(info);
    domain->address_format = info->addr_format;
    const size_t bytes = info->domain_attr != NULL ? info->domain_attr->cq_data_size : 0;
    domain->data_mask = bytes < sizeof(uint64_t) ? (UINT64_C(1) << 8 * bytes) - 1 : UINT64_MAX;
    if (TAKE_OVER(domain->ops, fid->ops)) {
        domain->ops.own.av_open = av_open;
        domain->ops.own.cq_open = cq_open;
        domain->ops.own.cntr_open = cntr_open;
        domain->ops.own.endpoint = endpoint;
        domain->ops.own.scalable_ep = scalable_endpoint;
    }
    if (TAKE_OVER(domain->mr, fid->mr))
        watch_registrations(&domain->mr.own);
}

static int open_domain(struct fid_fabric *fid, struct fi_info *info, struct fid_domain **domain,
                       void *context)
{
    const struct fabric *fabric = RECORD_OF(fid->ops, struct fabric, ops);
    const uint32_t site = SITE("fi_domain");
    const int result = IN_PROVIDER(fabric->ops.real->domain(fid, info, domain, context));
    if (result == 0 && site != 0)
        adopt_domain(*domain, info, site);
    return result;
}

void adopt_fabric(struct fid_fabric *fid, uint32_t site)
{
    struct fabric *fabric = adopt(&fid->fid, &fabric_class, sizeof *fabric, site);
    if (TAKE_OVER(fabric->ops, fid->ops))
        fabric->ops.own.domain = open_domain;
}
