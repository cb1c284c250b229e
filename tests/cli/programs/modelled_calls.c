/*
 * Makes each of MPI's calls, and prints a digest of what came of it. The real library's output is
 * the measure for a modelled machine's. It needs an even number of ranks, from 4.
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

enum {
    ROOM = 1 << 16 /* ints, so that the largest shares are past any eager limit */
};

static int rank, size, left, right;
static int in[ROOM], out[ROOM];
static MPI_Datatype gapped; /* two ints with one between */

static void refill(void)
{
    for (int i = 0; i < ROOM; i++) {
        in[i] = (rank + 1) * 7 + i % 101;
        out[i] = rank - i % 13;
    }
}

static void show(const char *name)
{
    uint64_t digest = 0;
    for (int i = 0; i < ROOM; i++)
        digest = digest * 1000003 + (uint32_t)out[i];
    printf("%s %d %016llx\n", name, rank, (unsigned long long)digest);
    refill();
}

#define CASE(...) (__VA_ARGS__, show(#__VA_ARGS__))

/* Each pair is the map x -> a x + b. Composing them is associative, and does not commute. */
static void compose(void *first, void *second, int *count, MPI_Datatype *type)
{
    (void)type;
    const unsigned *f = first;
    unsigned *g = second;
    for (int i = 0; i < *count; i++, f += 3, g += 3) {
        g[2] += g[0] * f[2];
        g[0] *= f[0];
    }
}

static void reductions(int n)
{
    MPI_Op own;
    MPI_Op_create(compose, 0, &own);
    int counts[size];
    for (int peer = 0; peer < size; peer++)
        counts[peer] = peer % 3 * n / 2;
    CASE(MPI_Reduce(in, out, n, MPI_INT, MPI_SUM, 2, WORLD));
    CASE(MPI_Reduce(rank == 1 ? MPI_IN_PLACE : in, out, n, gapped, own, 1, WORLD));
    CASE(MPI_Allreduce(in, out, n, MPI_2INT, MPI_MAXLOC, WORLD));
    CASE(MPI_Allreduce(MPI_IN_PLACE, out, n, gapped, own, WORLD));
    CASE(MPI_Allreduce(in, out, n, MPI_INT, MPI_SUM, MPI_COMM_SELF));
    CASE(MPI_Scan(in, out, n, gapped, own, WORLD));
    CASE(MPI_Exscan(in, out, n, MPI_INT, MPI_BXOR, WORLD), out[0] *= rank > 0);
    CASE(MPI_Reduce_scatter(in, out, counts, MPI_INT, MPI_SUM, WORLD));
    CASE(MPI_Reduce_scatter_block(in, out, n, MPI_INT, MPI_MIN, WORLD));
    MPI_Op_free(&own);
}

static void collectives(int n)
{
    int counts[size], places[size], pairs[size], bytes[size];
    MPI_Datatype types[size];
    for (int peer = 0; peer < size; peer++) {
        counts[peer] = peer % 3 * n / 2;
        pairs[peer] = (peer + rank) % 3 * n / 2;
        places[peer] = (size - 1 - peer) * n;
        bytes[peer] = places[peer] * (int)sizeof(int);
        types[peer] = MPI_INT;
    }
    CASE(MPI_Bcast(out, n, gapped, 3, WORLD));
    CASE(MPI_Gather(in, 2 * n, MPI_INT, out, n, gapped, 1, WORLD));
    CASE(MPI_Gather(rank == 1 ? MPI_IN_PLACE : in, n, MPI_INT, out, n, MPI_INT, 1, WORLD));
    CASE(MPI_Gatherv(in, counts[rank], MPI_INT, out, counts, places, MPI_INT, 2, WORLD));
    CASE(MPI_Scatter(in, n, gapped, rank == 0 ? MPI_IN_PLACE : out, 2 * n, MPI_INT, 0, WORLD));
    CASE(MPI_Scatterv(in, counts, places, MPI_INT, out, counts[rank], MPI_INT, 1, WORLD));
    CASE(MPI_Allgather(in, 2 * n, MPI_INT, out, n, gapped, WORLD));
    CASE(MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, out, n, MPI_INT, WORLD));
    CASE(MPI_Allgatherv(in, counts[rank], MPI_INT, out, counts, places, MPI_INT, WORLD));
    CASE(MPI_Alltoall(in, n, gapped, out, 2 * n, MPI_INT, WORLD));
    CASE(MPI_Alltoall(MPI_IN_PLACE, 0, MPI_INT, out, n, MPI_INT, WORLD));
    CASE(MPI_Alltoallv(in, pairs, places, MPI_INT, out, pairs, places, MPI_INT, WORLD));
    CASE(MPI_Alltoallw(in, pairs, bytes, types, out, pairs, bytes, types, WORLD));
    MPI_Request both[2];
    CASE(MPI_Iallreduce(in, out, n, MPI_INT, MPI_SUM, WORLD, &both[0]),
         MPI_Ibcast(out + n, n, MPI_INT, 1, WORLD, &both[1]), MPI_Wait(&both[1], IGNORE),
         MPI_Wait(&both[0], IGNORE));
    reductions(n);
}

static void communicators(int n)
{
    MPI_Comm half, grid, three;
    MPI_Comm_split(WORLD, rank % 2, -rank, &half);
    CASE(MPI_Allgather(in, n, MPI_INT, out, n, MPI_INT, half));
    MPI_Cart_create(WORLD, 2, (int[]){2, size / 2}, (int[]){0, 1}, 0, &grid);
    CASE(MPI_Neighbor_allgather(in, n, MPI_INT, out, n, MPI_INT, grid));
    if (size > 4) /* Open MPI 4 mixes up a rank that is a neighbour twice */
        CASE(MPI_Neighbor_alltoall(in, n, MPI_INT, out, n, MPI_INT, grid));
    MPI_Group all, some;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, 3, (int[]){3, 0, 1}, &some);
    if (rank < 4 && rank != 2) {
        MPI_Comm_create_group(WORLD, some, 5, &three);
        CASE(MPI_Scan(in, out, n, MPI_INT, MPI_SUM, three));
        MPI_Comm_free(&three);
    }
    MPI_Group_free(&some);
    MPI_Group_free(&all);
    MPI_Comm_free(&grid);
    MPI_Comm_free(&half);
}

static void note(const MPI_Status *status)
{
    out[ROOM - 1] = status->MPI_SOURCE;
    out[ROOM - 2] = status->MPI_TAG;
    MPI_Get_count(status, MPI_INT, &out[ROOM - 3]);
}

static void messages(int n)
{
    MPI_Status status;
    MPI_Request four[4];
    MPI_Message message;
    CASE(MPI_Sendrecv(in, n, gapped, right, 4, out, ROOM / 2, MPI_INT, MPI_ANY_SOURCE, 4, WORLD,
                      &status),
         note(&status));
    CASE(MPI_Sendrecv_replace(out, n, gapped, left, 5, right, MPI_ANY_TAG, WORLD, &status),
         note(&status));
    CASE(MPI_Recv(out, n, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status), note(&status));
    CASE(MPI_Irecv(out, n, MPI_INT, left, 1, WORLD, &four[0]),
         MPI_Irecv(out + n, n, MPI_INT, left, 1, WORLD, &four[1]),
         MPI_Issend(in, n, MPI_INT, right, 1, WORLD, &four[2]),
         MPI_Isend(in + 1, 1, MPI_INT, right, 1, WORLD, &four[3]), MPI_Wait(&four[1], &status),
         MPI_Waitall(4, four, MPI_STATUSES_IGNORE), note(&status));
    CASE(MPI_Isend(in, n, MPI_INT, right, 6, WORLD, four),
         MPI_Mprobe(left, 6, WORLD, &message, &status), note(&status),
         MPI_Mrecv(out, n, MPI_INT, &message, IGNORE), MPI_Wait(four, IGNORE));
    CASE(MPI_Irecv(out, n, MPI_INT, left, 99, WORLD, four), MPI_Cancel(four),
         MPI_Wait(four, &status), MPI_Test_cancelled(&status, out));
    MPI_Send_init(in, n, MPI_INT, right, 7, WORLD, &four[0]);
    MPI_Recv_init(out, n, MPI_INT, left, 7, WORLD, &four[1]);
    for (int round = 0, index = 0; round < 2; round++, index = 0) {
        in[0] = round;
        MPI_Startall(2, four);
        while (index != MPI_UNDEFINED)
            MPI_Waitany(2, four, &index, IGNORE);
        show("persistent");
    }
    MPI_Request_free(&four[0]);
    MPI_Request_free(&four[1]);
    CASE(MPI_Bsend(in, n, MPI_INT, right, 8, WORLD),
         MPI_Recv(out, n, MPI_INT, left, 8, WORLD, IGNORE));
}

static void count_under_lock(MPI_Win win)
{
    int seen;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, win);
    MPI_Get(&seen, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
    MPI_Win_flush(1, win);
    seen += rank;
    MPI_Put(&seen, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
    MPI_Win_unlock(1, win);
}

static void windows(int n)
{
    MPI_Win win;
    MPI_Group all, from, to;
    MPI_Request request;
    int old;
    MPI_Win_create(out, sizeof out, sizeof(int), MPI_INFO_NULL, WORLD, &win);
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, 1, &left, &from);
    MPI_Group_incl(all, 1, &right, &to);
    CASE(MPI_Win_fence(0, win), MPI_Put(in, 2 * n, MPI_INT, right, 3, n, gapped, win),
         MPI_Accumulate(in, n, MPI_INT, 0, ROOM / 2, n, MPI_INT, MPI_SUM, win),
         MPI_Win_fence(MPI_MODE_NOSUCCEED, win));
    CASE(MPI_Win_post(from, 0, win), MPI_Win_start(to, 0, win),
         MPI_Get(out + ROOM / 2, n, MPI_INT, right, 0, n, MPI_INT, win), MPI_Win_complete(win),
         MPI_Win_wait(win));
    CASE(MPI_Barrier(WORLD), count_under_lock(win), MPI_Barrier(WORLD));
    CASE(MPI_Barrier(WORLD), MPI_Win_lock_all(0, win),
         MPI_Fetch_and_op(&rank, &old, MPI_INT, 2, 1, MPI_SUM, win),
         MPI_Compare_and_swap(&rank, &(int){right - 2}, &out[ROOM - 1], MPI_INT, right, 2, win),
         MPI_Rget(out + ROOM / 2, n, MPI_INT, left, 8, n, MPI_INT, win, &request),
         MPI_Wait(&request, IGNORE), MPI_Win_unlock_all(win), MPI_Barrier(WORLD));
    MPI_Group_free(&from);
    MPI_Group_free(&to);
    MPI_Group_free(&all);
    MPI_Win_free(&win);
}

static void files(int n)
{
    MPI_File file;
    MPI_Status status;
    MPI_Request request;
    const MPI_Offset share = n * (MPI_Offset)sizeof(int);
    MPI_File_open(WORLD, "shares.bin", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, rank * share, in, n, MPI_INT, IGNORE);
    MPI_File_sync(file);
    MPI_Barrier(WORLD);
    MPI_File_sync(file);
    CASE(MPI_File_read_at(file, right * share, out, 2 * n, MPI_INT, &status),
         MPI_Get_count(&status, MPI_INT, &out[ROOM - 1]));
    CASE(MPI_File_iread_at(file, left * share, out, n, MPI_INT, &request),
         MPI_Wait(&request, IGNORE));
    MPI_File_close(&file);
}

int main(int argc, char **argv)
{
    static char room_for_sends[2 * sizeof in];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    left = (rank + size - 1) % size;
    right = (rank + 1) % size;
    MPI_Type_vector(2, 1, 2, MPI_INT, &gapped);
    MPI_Type_commit(&gapped);
    MPI_Buffer_attach(room_for_sends, sizeof room_for_sends);
    refill();
    const int sizes[] = {3, ROOM / 3 / size};
    for (int i = 0; i < 2; i++) {
        collectives(sizes[i]);
        communicators(sizes[i]);
        messages(sizes[i]);
        windows(sizes[i]);
        files(sizes[i]);
    }
    MPI_Type_free(&gapped);
    MPI_Finalize();
}
