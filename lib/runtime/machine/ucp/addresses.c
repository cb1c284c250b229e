/* A worker's address. A real one's length depends on the host, and so would the time to send it. */
#include "machine/ucp/objects.h"

#include <stdlib.h>

struct address {
    uint64_t mark;
    uint32_t id;
    char filling[116];
};

static void give_address(const struct worker *worker, ucp_address_t **given, size_t *length)
{
    struct address *address = rl_probe_memory(sizeof *address);
    address->mark = OWN_MARK;
    address->id = worker->id;
    *given = (ucp_address_t *)address;
    *length = sizeof *address;
}

/* The program's copy need not be aligned. */
bool read_address(const ucp_address_t *address, uint32_t *id)
{
    if (if_own(address) == NULL)
        return false;
    memcpy(id, (const char *)address + offsetof(struct address, id), sizeof *id);
    return process_of(*id) < rl_own_plan->processes;
}

ucs_status_t ucp_worker_get_address(ucp_worker_h handle, ucp_address_t **address, size_t *length)
{
    const struct worker *worker = own_worker(handle);
    if (worker == NULL)
        return REAL(worker_get_address)(handle, address, length);
    RL_IN_LIBRARY();
    give_address(worker, address, length);
    return UCS_OK;
}

ucs_status_t ucp_worker_query(ucp_worker_h handle, ucp_worker_attr_t *attributes)
{
    const struct worker *worker = own_worker(handle);
    if (worker == NULL)
        return REAL(worker_query)(handle, attributes);
    RL_IN_LIBRARY();
    const uint64_t fields = attributes->field_mask;
    attributes->field_mask &= ~(uint64_t)UCP_WORKER_ATTR_FIELD_ADDRESS;
    const ucs_status_t status = REAL(worker_query)(handle, attributes);
    attributes->field_mask = fields;
    if (status == UCS_OK && (fields & UCP_WORKER_ATTR_FIELD_ADDRESS))
        give_address(worker, &attributes->address, &attributes->address_length);
    return status;
}

void ucp_worker_release_address(ucp_worker_h handle, ucp_address_t *address)
{
    if (if_own(address) == NULL)
        return REAL(worker_release_address)(handle, address);
    free(address);
}

/* The probe's directory has ports too, which these ids keep clear of. */
ucs_status_t ucp_worker_address_query(ucp_address_t *address, ucp_worker_address_attr_t *attributes)
{
    uint32_t id;
    if (!read_address(address, &id))
        return rl_is_modelled() ? UCS_ERR_INVALID_ADDR
                                : REAL(worker_address_query)(address, attributes);
    if (attributes->field_mask & UCP_WORKER_ADDRESS_ATTR_FIELD_UID)
        attributes->worker_uid = name_in(SHARED_WORKER, id);
    return UCS_OK;
}
