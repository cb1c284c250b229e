#pragma once
#include <mpi.h>
#include <vector>

namespace parallel
{

// Everybody's share, one after another.
template <typename T> std::vector<T> gather_all(std::vector<T> &mine, MPI_Datatype type)
{
    int size, count = mine.size(), total = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    std::vector<int> counts(size), starts(size);
    MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD);
    for (int r = 0; r < size; r++) {
        starts[r] = total;
        total += counts[r];
    }
    std::vector<T> all(total);
    MPI_Allgatherv(mine.data(), count, type, all.data(), counts.data(), starts.data(), type,
                   MPI_COMM_WORLD);
    return all;
}

} // namespace parallel
