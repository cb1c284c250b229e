// A pool of rows, and threads within each row. Reads WIDTH HEIGHT ITERATIONS. Usage: mandel OUTPUT
#include "mandel.hpp"
#include <cstdio>
#include <mpi.h>
#include <thread>

enum {
    NO_MORE = -1
};

static std::vector<int> manage(const View &view, int size)
{
    std::vector<int> pixels(view.width * view.height), given(size);
    int next = 0, busy = 0;
    auto give = [&](int worker) {
        given[worker] = next < view.height ? next++ : NO_MORE;
        busy += given[worker] != NO_MORE;
        MPI_Send(&given[worker], 1, MPI_INT, worker, 0, MPI_COMM_WORLD);
    };
    for (int worker = 1; worker < size; worker++)
        give(worker);
    while (busy > 0) {
        MPI_Status status;
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        int *row = &pixels[status.MPI_TAG * view.width];
        MPI_Recv(row, view.width, MPI_INT, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
                 &status);
        busy--;
        give(status.MPI_SOURCE);
    }
    return pixels;
}

static void work(const View &view)
{
    for (;;) {
        int row;
        MPI_Recv(&row, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (row == NO_MORE)
            return;
        std::vector<int> line = render_row(view, row);
        MPI_Send(line.data(), line.size(), MPI_INT, 0, row, MPI_COMM_WORLD);
    }
}

int main(int argc, char **argv)
{
    int provided, rank, size;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    View view{};
    if (rank == 0 && scanf("%d %d %d", &view.width, &view.height, &view.iterations) != 3)
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Bcast(&view, 3, MPI_INT, 0, MPI_COMM_WORLD);
    if (rank == 0) {
        std::vector<int> pixels = manage(view, size);
        std::thread writer([&] { write_image(argv[1], view, pixels); });
        int inside = 0;
        for (int pixel : pixels)
            inside += pixel == view.iterations;
        writer.join();
        printf("%d points inside\n", inside);
    } else {
        work(view);
    }
    MPI_Finalize();
}
