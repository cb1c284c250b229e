/*
 * Uses wildcards on purpose, in each way that must keep working, as C and as C++. The argument
 * `source` or `tag` adds one that is computed by mistake. With LIBRARY, this is a prebuilt helper.
 */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

#ifdef __cplusplus
extern "C" {
#endif
int library_receive(int source);
#ifdef __cplusplus
}
#endif

#ifdef LIBRARY
int library_receive(int source)
{
    int value;
    MPI_Recv(&value, 1, MPI_INT, source, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
    return value;
}
#else

static_assert(MPI_ANY_SOURCE < 0 && MPI_ANY_SOURCE != MPI_PROC_NULL, "a constant");
static const struct {
    short source, tag;
} anything = {MPI_ANY_SOURCE, MPI_ANY_TAG};

static int is_wildcard(int source)
{
    switch (source) {
    case MPI_ANY_SOURCE:
        return 1;
    default:
        return 0;
    }
}

static int receive(int source, int tag)
{
    int value;
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_INT, source, tag, WORLD, &request); /* <receive> */
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return value;
}

static void look_at_empty_statuses(void)
{
    int value;
    MPI_Status status;
    MPI_Request none = MPI_REQUEST_NULL;
    MPI_Waitall(1, &none, &status);
    assert(is_wildcard(status.MPI_SOURCE) && status.MPI_TAG == MPI_ANY_TAG);
    MPI_Probe(MPI_PROC_NULL, 0, WORLD, &status);
    assert(status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG);
    MPI_Recv(&value, 1, MPI_INT, status.MPI_SOURCE, status.MPI_TAG, WORLD, &status);
}

int main(int argc, char **argv)
{
    int rank, size, value;
    MPI_Request sends[5];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    const char *mistake = argc > 1 ? argv[1] : "";
    const int left = (rank - 1 + (strcmp(mistake, "source") == 0 ? 0 : size)) % size;
    for (int i = 0; i < 5; i++)
        MPI_Isend(&rank, 1, MPI_INT, (rank + 1) % size, 0, WORLD, &sends[i]);

    int (*const by_pointer)(void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Status *) = MPI_Recv;
    by_pointer(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
    int sum = value + receive(anything.source, anything.tag) + library_receive(MPI_ANY_SOURCE);
    sum += receive(left, strcmp(mistake, "tag") == 0 ? rank - 1 : 0);
#if defined(__cplusplus) && OMPI_BUILD_CXX_BINDINGS && !defined(OMPI_SKIP_MPICXX)
    MPI::COMM_WORLD.Recv(&value, 1, MPI::INT, MPI::ANY_SOURCE, MPI::ANY_TAG);
#else
    MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
#endif
    MPI_Waitall(5, sends, MPI_STATUSES_IGNORE);
    look_at_empty_statuses();
    if (rank == 0)
        printf("sum %d\n", sum + value);
    MPI_Finalize();
}
#endif
