/*
 * Where a prebuilt library's calls arrive under plain mpirun, perhaps with a wildcard that checked
 * code has given it. In a ranklab run the probe's wrappers come first, and do the same.
 */
#include "wildcards/wildcards.h"

#include "wildcards/calls.h"

#define WITH_REQUEST(name, parameters, arguments) \
    RL_WEAK(PMPI_##name)                          \
    int MPI_##name parameters                     \
    {                                             \
        source = rl_plain_source(source);         \
        tag = rl_plain_tag(tag);                  \
        return PMPI_##name arguments;             \
    }
#define WITH_STATUS(name, parameters, arguments, filled) WITH_REQUEST(name, parameters, arguments)

RL_RECEIVING_CALLS(WITH_STATUS, WITH_REQUEST)
