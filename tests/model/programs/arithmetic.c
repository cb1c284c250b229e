/*
 * MPI on round.ini, whose numbers this repeats, against times that are worked out by hand.
 * Prints "NAME<TAB>EXPECTED<TAB>MODELLED". It needs a power of two of ranks, from 4.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define LATENCY 10e-6
#define OVERHEAD 1e-6
#define BANDWIDTH 1e9

enum {
    EAGER_LIMIT = 8192,
    LONG = 1 << 20,
    LAPS = 10,
    WORK_MICROSECONDS = 3000
};

static int rank, ranks, levels;
static char *out, *in;
static volatile char *exposed;
static MPI_Win window;
static double start;

static double message(double bytes)
{
    return OVERHEAD + (bytes > EAGER_LIMIT ? 3 : 1) * LATENCY + bytes / BANDWIDTH;
}

/* All leave at one time. */
static void begin(void)
{
    double now = MPI_Wtime();
    MPI_Allreduce(MPI_IN_PLACE, &now, 1, MPI_DOUBLE, MPI_MAX, WORLD);
    start = now + 1e-3;
    usleep((useconds_t)((start - MPI_Wtime()) * 1e6));
    while (MPI_Wtime() < start)
        continue;
}

static void end(const char *name, double expected)
{
    double took = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &took, 1, MPI_DOUBLE, MPI_MAX, WORLD);
    if (rank == 0)
        printf("MPI %s\t%.9f\t%.9f\n", name, expected, took);
}

static void send_to(int peer, int bytes)
{
    MPI_Send(out, bytes, MPI_BYTE, peer, 0, WORLD);
}

static void receive_from(int peer, int bytes)
{
    MPI_Recv(in, bytes, MPI_BYTE, peer, 0, WORLD, IGNORE);
}

static void poll_for(int peer, int bytes)
{
    MPI_Request request;
    MPI_Irecv(in, bytes, MPI_BYTE, peer, 0, WORLD, &request);
    for (int done = 0; !done;)
        MPI_Test(&request, &done, IGNORE);
}

static void round_ring(const char *name, int size, int bytes, void (*receive)(int, int))
{
    begin();
    for (int lap = 0; lap < LAPS && rank < size; lap++) {
        if (rank > 0)
            receive(rank - 1, bytes);
        send_to((rank + 1) % size, bytes);
        if (rank == 0)
            receive(size - 1, bytes);
    }
    end(name, LAPS * size * message(bytes));
}

static void sharing(void)
{
    MPI_Request requests[ranks];
    begin();
    for (int from = 1; from < ranks && rank == 0; from++)
        MPI_Irecv(in + (size_t)from * LONG, LONG, MPI_BYTE, from, 0, WORLD, &requests[from]);
    if (rank == 0)
        MPI_Waitall(ranks - 1, requests + 1, MPI_STATUSES_IGNORE);
    else
        send_to(0, LONG);
    end("incast", message((ranks - 1.0) * LONG));

    begin();
    MPI_Sendrecv(out, LONG, MPI_BYTE, rank ^ 1, 0, in, LONG, MPI_BYTE, rank ^ 1, 0, WORLD, IGNORE);
    end("disjoint pairs", message(LONG));
}

static void trees(void)
{
    begin();
    for (int step = ranks / 2; step > 0; step /= 2)
        if (rank % (2 * step) == 0)
            send_to(rank + step, LONG);
        else if (rank % step == 0)
            receive_from(rank - step, LONG);
    end("tree of sends", levels * message(LONG));

    begin();
    for (int to = 1; to < ranks && rank == 0; to++)
        send_to(to, LONG);
    if (rank > 0)
        receive_from(0, LONG);
    end("loop of sends", (ranks - 1) * message(LONG));
}

/* Each is the algorithm that its size chooses. */
static void collectives(void)
{
    begin();
    MPI_Bcast(in, 8000, MPI_BYTE, 0, WORLD);
    end("binomial broadcast", levels * message(8000));

    begin();
    MPI_Allreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    end("allreduce by doubling", levels * message(8));

    begin();
    MPI_Allreduce(out, in, LONG / 2, MPI_DOUBLE, MPI_SUM, WORLD);
    double halving = 0;
    for (int level = 1; level <= levels; level++)
        halving += message(4 * LONG >> level);
    end("Rabenseifner's allreduce", 2 * halving);

    begin();
    MPI_Allgather(out, LONG / 4, MPI_BYTE, in, LONG / 4, MPI_BYTE, WORLD);
    end("ring allgather", (ranks - 1) * message(LONG / 4.0));
}

static void get_during_work(const char *name, int bytes, double expected)
{
    begin();
    if (rank == 0)
        MPI_Get(in, bytes, MPI_BYTE, 1, 0, bytes, MPI_BYTE, window);
    usleep(WORK_MICROSECONDS);
    MPI_Win_flush_all(window);
    end(name, expected);
}

static void flags(void)
{
    static const char laps[LAPS] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    begin();
    for (int lap = 0; lap < LAPS && rank < 2; lap++) {
        while (rank == 1 && *exposed != laps[lap])
            continue;
        MPI_Put(&laps[lap], 1, MPI_BYTE, 1 - rank, 0, 1, MPI_BYTE, window);
        while (rank == 0 && *exposed != laps[lap])
            continue;
    }
    end("puts to a flag that is spun on", 2 * LAPS * message(1));
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    levels = __builtin_ctz((unsigned)ranks);
    out = calloc(4, LONG);
    in = calloc((size_t)ranks, LONG);
    exposed = calloc(4, LONG);
    MPI_Win_create((void *)exposed, 4L * LONG, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_lock_all(0, window);

    round_ring("ping-pong, 8 B", 2, 8, receive_from);
    round_ring("ping-pong, 8 B, polled", 2, 8, poll_for);
    round_ring("ping-pong, 8 KiB", 2, EAGER_LIMIT, receive_from);
    round_ring("ping-pong, 1 MiB", 2, LONG, receive_from);
    round_ring("ring, 32 KiB", ranks, LONG / 32, receive_from);
    sharing();
    trees();
    collectives();
    get_during_work("get during longer work", LONG, OVERHEAD + WORK_MICROSECONDS * 1e-6);
    get_during_work("get during shorter work", 4 * LONG,
                    OVERHEAD + 2 * LATENCY + 4.0 * LONG / BANDWIDTH);
    flags();

    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    free(out);
    free(in);
    MPI_Finalize();
}
