/* `make demo` builds stage 1.4's solution with this ahead of it, to slow each step of the ring. */
#ifndef DEMO_H
#define DEMO_H

#include <mpi.h>

void pretend_to_work(void);

#define MPI_Sendrecv(...) (pretend_to_work(), MPI_Sendrecv(__VA_ARGS__))

#endif
