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
    /* Your code goes here. */
    return NULL;
}
