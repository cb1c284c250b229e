// Faults that lie some calls deep. The argument names one, for two ranks.
#include "callers.hpp"

#include <algorithm>
#include <cstring>
#include <thread>
#include <vector>

static int rank;

static void exchange(int depth)
{
    if (depth > 0)
        return exchange(depth - 1);         // <recursion>
    grid::Ring<double>{0, 1 - rank}.pass(); // <exchange>
}

static void wait_for_all(int doubles)
{
    double scratch[doubles]; // so that the frame's size varies
    scratch[0] = 0;
    MPI_Barrier(scratch[0] == 0 ? MPI_COMM_WORLD : MPI_COMM_SELF); // <barrier>
}

static void deadlock()
{
    if (rank == 0)
        exchange(0); // <even>
    else
        exchange(5); // <odd>
}

static void skipped()
{
    for (int i = 1; i < 5000; i *= 3)
        wait_for_all(i);
    if (rank == 0)
        wait_for_all(1); // <surplus>
}

static int fetch(const std::vector<int> &values)
{
    return values.at(7); // <throw>
}

static void overrun()
{
    std::vector<int> order = {2, 1, 0}, weights(2);
    std::sort(order.begin(), order.end(), [&](int a, int b) { // <sort>
        return weights[a] < weights[b];                       // <lambda>
    });
}

struct Solver {
    int *cells = nullptr;

    void sweep(int step)
    {
#pragma omp parallel num_threads(2)
        cells[0] = step; // <region>
    }
};

static void worker()
{
    fetch({}); // <worker>
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strcmp(argv[1], "deadlock") == 0)
        deadlock(); // <main>
    if (strcmp(argv[1], "skipped") == 0)
        skipped();
    if (strcmp(argv[1], "overrun") == 0)
        overrun();
    if (strcmp(argv[1], "region") == 0)
        Solver().sweep(1);
    if (strcmp(argv[1], "exception") == 0)
        std::thread(worker).join();
    MPI_Finalize();
}
