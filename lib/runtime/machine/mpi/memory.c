/* What MPI allocates for the program is the program's own, for the model of the caches. */
#include "machine/mpi/layer.h"
#include "machine/work/work.h"

#include <stdlib.h>

MODEL(Alloc_mem, (MPI_Aint size, MPI_Info info, void *base), (size, info, base))
{
    (void)info;
    void *block = size > 0 && base != NULL ? rl_allocate_for_program((size_t)size) : NULL;
    if (block == NULL)
        return PMPI_Alloc_mem(size, MPI_INFO_NULL, base);
    *(void **)base = block;
    return MPI_SUCCESS;
}

/* With no hint, the real library's memory comes from malloc too. */
MODEL(Free_mem, (void *base), (base))
{
    free(base);
    return MPI_SUCCESS;
}
