// A header of the program's own, for callers.cpp.
#include <mpi.h>

namespace grid
{
template <typename T> struct Ring {
    T token = 0;
    int next;

    void pass() const
    {
        MPI_Send(&token, sizeof token, MPI_BYTE, next, 0, MPI_COMM_WORLD); // <pass>
    }
};
} // namespace grid
