/* `make demo` builds an answer to stage 1.4 with this ahead of it, to slow each step of the ring.
 */
#ifndef DEMO_H
#define DEMO_H

#include <mpi.h>

void pretend_to_work(void);

#define MPI_Send(...) (pretend_to_work(), MPI_Send(__VA_ARGS__))
#define MPI_Isend(...) (pretend_to_work(), MPI_Isend(__VA_ARGS__))
#define MPI_Sendrecv_replace(...) (pretend_to_work(), MPI_Sendrecv_replace(__VA_ARGS__))
#define MPI_Sendrecv(...) (pretend_to_work(), MPI_Sendrecv(__VA_ARGS__))

#endif
