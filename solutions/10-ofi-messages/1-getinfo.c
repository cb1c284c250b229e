/*
 * Stage 10.1: hints and fi_getinfo. Ask libfabric what it can offer:
 *
 *   - from the provider named `provider`,
 *   - a reliable datagram endpoint
 *   - with the capabilities `caps`,
 *   - for a program that is willing to supply an FI_CONTEXT with each operation.
 *
 * Return the list that fi_getinfo gives, or NULL if there is no match. The caller frees the list.
 */
#include "lab.h"

struct fi_info *find_provider(const char *provider, uint64_t caps)
{
    //> begin
    struct fi_info *hints = fi_allocinfo();
    hints->caps = caps;
    hints->mode = FI_CONTEXT;
    hints->ep_attr->type = FI_EP_RDM;
    hints->fabric_attr->prov_name = strdup(provider); /* fi_freeinfo will free it */

    struct fi_info *list;
    const int result = fi_getinfo(RL_OFI_VERSION, NULL, NULL, 0, hints, &list);
    fi_freeinfo(hints);
    return result == 0 ? list : NULL;
    //| /* Your code goes here. */
    //| return NULL;
    //> end
}
