/*
 * Stage 15.6: the HPC-X stack. This MPI program is meant to run with UCX beneath its messages and
 * UCC beneath its collectives. It gives the right answer, and it uses neither. Mend the settings.
 *
 * The rule: the trace shows UCP calls beneath MPI_Sendrecv, and UCC beneath MPI_Allreduce.
 */
#include "lab.h"

/* The check calls this before MPI_Init. Each line does what `mpirun --mca NAME VALUE` would. */
void choose_layers(void)
{
    /* Let UCX work without an InfiniBand card. */
    setenv("OMPI_MCA_pml_ucx_tls", "any", 1);
    setenv("OMPI_MCA_pml_ucx_devices", "any", 1);
    /* Turn on UCC. */
    setenv("OMPI_MCA_coll_ucc_enable", "1", 1);
}

/* There is no bug here, and nothing that names a layer: that is the point of MPI. */
void smooth_and_sum(double *own, double *sum, int count)
{
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    double *from_left = malloc(count * sizeof *from_left);
    MPI_Sendrecv(own, count, MPI_DOUBLE, (rank + 1) % size, 0, from_left, count, MPI_DOUBLE,
                 (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    add_into(own, from_left, count);
    free(from_left);
    MPI_Allreduce(own, sum, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}
