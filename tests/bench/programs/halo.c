/* A correct stencil on a ring, whose halos go by each of four ways in turn: halo STEPS. */
#include <mpi.h>
#include <stddef.h>
#include <stdlib.h>

enum {
    CELLS = 256
};

static struct memory {
    double u[CELLS + 2];
    long flags[2];
    long tickets;
} * own;
static double next[CELLS + 2];
static MPI_Win window;
static int sides[2];

static void put(const void *word, int side, size_t offset)
{
    MPI_Put(word, 8, MPI_BYTE, sides[side], (MPI_Aint)offset, 8, MPI_BYTE, window);
}

static void put_edges(void)
{
    put(&own->u[1], 0, offsetof(struct memory, u[CELLS + 1]));
    put(&own->u[CELLS], 1, offsetof(struct memory, u[0]));
    MPI_Win_flush_all(window);
}

static void meet_by_messages(void)
{
    for (int side = 0; side < 2; side++)
        MPI_Sendrecv(NULL, 0, MPI_INT, sides[side], 0, NULL, 0, MPI_INT, sides[!side], 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void meet_by_flags(void)
{
    static long count;
    count++;
    for (int side = 0; side < 2; side++)
        put(&count, side, offsetof(struct memory, flags) + side * sizeof(long));
    MPI_Win_flush_all(window);
    for (int found; own->flags[0] < count || own->flags[1] < count;)
        MPI_Iprobe(sides[0], 1, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

static void meet_by_barrier(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

static void draw_and_meet(void)
{
    const long one = 1;
    long ticket;
    MPI_Fetch_and_op(&one, &ticket, MPI_LONG, 0, offsetof(struct memory, tickets), MPI_SUM, window);
    MPI_Win_flush(0, window);
    meet_by_messages();
}

int main(int argc, char **argv)
{
    static void (*const meet[])(void) = {meet_by_messages, meet_by_flags, meet_by_barrier,
                                         draw_and_meet};
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    sides[0] = (rank + size - 1) % size;
    sides[1] = (rank + 1) % size;
    MPI_Win_allocate(sizeof *own, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &own, &window);
    *own = (struct memory){.u[1] = rank};
    MPI_Win_lock_all(0, window);
    MPI_Barrier(MPI_COMM_WORLD);
    for (long step = 0, steps = strtol(argv[1], NULL, 10); step < steps; step++) {
        put_edges();
        meet[step % 4]();
        for (int i = 1; i <= CELLS; i++)
            next[i] = (own->u[i - 1] + own->u[i + 1]) / 2;
        for (int i = 1; i <= CELLS; i++)
            own->u[i] = next[i];
        meet[step % 4]();
    }
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    MPI_Finalize();
    return 0;
}
