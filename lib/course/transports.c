/* What a lab's API asks of this machine, and how one of its transports is chosen. */
#include "config.h"
#include "course/course.h"
#include "launch/compile.h"

static const struct rl_transport transports[] = {
    {RL_API_UCP, "sm", "UCX_TLS", "sm,self"},
    {RL_API_UCP, "tcp", "UCX_TLS", "tcp,self"},
    {RL_API_OFI, "shm", "FI_PROVIDER", "shm"},
    {RL_API_OFI, "tcp", "FI_PROVIDER", "tcp,ofi_rxm"},
};

const struct rl_transport *rl_transport_named(enum rl_api api, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(transports); i++)
        if (transports[i].api == api && strcmp(transports[i].name, name) == 0)
            return &transports[i];
    return NULL;
}

const char *rl_stage_lacks(const struct rl_stage *stage)
{
    if (stage->lab->api == RL_API_UCP && *RL_UCP_LIBS == '\0')
        return "ranklab was built without UCX: sudo apt-get install libucx-dev && make clean all";
    if (stage->lab->api == RL_API_OFI && *RL_OFI_LIBS == '\0')
        return "ranklab was built without libfabric: sudo apt-get install libfabric-dev && "
               "make clean all";
    return rl_missing_tool(stage->file);
}
