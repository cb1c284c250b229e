// Odd-even sort. Usage: hw1 N INPUT OUTPUT
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mpi.h>

static int share(int n, int size, int rank)
{
    return n / size + (rank < n % size);
}

// Swaps whole blocks with the partner, and keeps the low or the high half.
static bool exchange(float *mine, int count, int partner, int theirs, bool keep_low, MPI_Comm comm)
{
    float *other = new float[theirs], *both = new float[count + theirs];
    MPI_Sendrecv(mine, count, MPI_FLOAT, partner, 0, other, theirs, MPI_FLOAT, partner, 0, comm,
                 MPI_STATUS_IGNORE);
    std::merge(mine, mine + count, other, other + theirs, both);
    float *kept = keep_low ? both : both + theirs;
    bool changed = !std::equal(mine, mine + count, kept);
    std::copy(kept, kept + count, mine);
    delete[] other;
    delete[] both;
    return changed;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, size, n = atoi(argv[1]);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    // With more ranks than numbers, the rest go home.
    MPI_Comm comm = MPI_COMM_WORLD;
    if (size > n) {
        MPI_Group world, first;
        int range[1][3] = {{0, n - 1, 1}};
        MPI_Comm_group(MPI_COMM_WORLD, &world);
        MPI_Group_range_incl(world, 1, range, &first);
        MPI_Comm_create(MPI_COMM_WORLD, first, &comm);
        MPI_Group_free(&first);
        MPI_Group_free(&world);
        if (comm == MPI_COMM_NULL) {
            MPI_Finalize();
            return 0;
        }
        size = n;
    }

    int count = share(n, size, rank);
    int start = rank * (n / size) + std::min(rank, n % size);
    float *data = new float[count];
    MPI_File input, output;
    MPI_File_open(comm, argv[2], MPI_MODE_RDONLY, MPI_INFO_NULL, &input);
    MPI_File_read_at(input, sizeof(float) * start, data, count, MPI_FLOAT, MPI_STATUS_IGNORE);
    MPI_File_close(&input);

    std::sort(data, data + count);
    for (bool anyone = true; anyone;) {
        bool changed = false;
        for (int phase = 0; phase < 2; phase++) {
            int partner = (rank + phase) % 2 == 0 ? rank + 1 : rank - 1;
            if (partner >= 0 && partner < size)
                changed |=
                    exchange(data, count, partner, share(n, size, partner), rank < partner, comm);
        }
        MPI_Allreduce(&changed, &anyone, 1, MPI_CXX_BOOL, MPI_LOR, comm);
    }

    MPI_File_open(comm, argv[3], MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &output);
    MPI_File_write_at(output, sizeof(float) * start, data, count, MPI_FLOAT, MPI_STATUS_IGNORE);
    MPI_File_close(&output);

    delete[] data;
    if (comm != MPI_COMM_WORLD)
        MPI_Comm_free(&comm);
    MPI_Finalize();
    return 0;
}
