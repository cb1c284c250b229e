/* The real UCP, beneath the layer. */
#ifndef RL_MACHINE_UCP_LIBRARY_H
#define RL_MACHINE_UCP_LIBRARY_H

#include "machine/core/activities.h"
#include "probe/core/handles.h"

#include <string.h>
#include <ucp/api/ucp.h>

#pragma GCC visibility push(hidden)

void *real_function(const char *name);

#define REAL(name)                                                  \
    __extension__({                                                 \
        static __typeof__(ucp_##name) *found;                       \
        if (found == NULL)                                          \
            found = (__typeof__(found))real_function("ucp_" #name); \
        found;                                                      \
    })

/*
 * Most handles that the program holds are the layer's own, and start with this word. Any other
 * belongs to a library that uses UCP for itself, and goes to the real UCP.
 */
#define OWN_MARK UINT64_C(0x7063552d62616c52)

static inline void *if_own(const void *handle)
{
    uint64_t first = 0;
    if (handle != NULL)
        memcpy(&first, handle, sizeof first);
    return first == OWN_MARK ? (void *)handle : NULL;
}

static inline uint32_t flags_of(const ucp_request_param_t *param)
{
    return param->op_attr_mask & UCP_OP_ATTR_FIELD_FLAGS ? param->flags : 0;
}

#define REFUSE_ON_MODEL(what)                                                   \
    rl_cannot_model("The program may well be right. Run it without --machine.", \
                    "a modelled machine does not support " what)

#pragma GCC visibility pop

#endif
