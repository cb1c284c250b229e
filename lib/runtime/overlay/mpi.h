/* A checked build finds this before MPI's own header, and so gets the compiler's help. */
#pragma GCC system_header
#include_next <mpi.h>
