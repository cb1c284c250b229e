# Calls MPI from a thread that is not the main one.
s/#include "lab.h"/&\n#include <omp.h>/
s/MPI_Allreduce/_Pragma("omp parallel") if (omp_get_thread_num() == 1) &/
