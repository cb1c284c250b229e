/* Programs whose messages may come in any order. Most are correct whichever it is. */
#include "scenario.h"

static void by_request(int *sender)
{
    MPI_Request request;
    MPI_Irecv(sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &request);
    MPI_Wait(&request, IGNORE);
}

static void by_persistent_request(int *sender)
{
    MPI_Request request;
    MPI_Recv_init(sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &request);
    MPI_Start(&request);
    MPI_Wait(&request, IGNORE);
    MPI_Request_free(&request);
}

static void by_polling(int *sender)
{
    MPI_Status status;
    for (int found = 0; !found;)
        MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &found, &status);
    MPI_Recv(sender, 1, MPI_INT, status.MPI_SOURCE, 0, WORLD, IGNORE);
}

static void by_exchange(int *sender)
{
    MPI_Sendrecv(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD,
                 IGNORE);
}

static void by_blocking(int *sender)
{
    MPI_Recv(sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE); /* <any> */
}

/* Rank 1 is always first, if arrival decides. */
static void take_in_turn(const char *form, void (*receive)(int *))
{
    MPI_Barrier(WORLD);
    if (rank > 1)
        usleep(3000);
    if (rank > 0)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
    for (int i = 1, sender; rank == 0 && i < size; i++) {
        receive(&sender);
        printf("%d ", sender);
    }
    if (rank == 0)
        printf("%s\n", form);
}

SCENARIO(first_come)
{
    take_in_turn("blocking", by_blocking);
    take_in_turn("request", by_request);
    take_in_turn("persistent", by_persistent_request);
    take_in_turn("polling", by_polling);
    take_in_turn("exchange", by_exchange);
}

/* Rank 2 never blocks. */
SCENARIO(one_never_blocks)
{
    int word = 0;
    for (int i = 0; i < 5000; i++) {
        if (rank == 1)
            MPI_Send(&i, 1, MPI_INT, 0, 0, WORLD);
        if (rank == 0)
            MPI_Recv(&word, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE);
        EXPECT(rank != 0 || word == i);
    }
    if (rank == 0)
        MPI_Send(&word, 1, MPI_INT, 2, 0, WORLD);
    for (int found = 0; rank == 2 && !found; usleep(1000))
        MPI_Iprobe(0, 0, WORLD, &found, IGNORE);
    if (rank == 2)
        MPI_Recv(&word, 1, MPI_INT, 0, 0, WORLD, IGNORE);
}

/* Rank 2 waits for what rank 0 does after its wildcard, in a way that MPI knows nothing of. */
static void signal_by_file(const char *name, useconds_t pause)
{
    int sender;
    if (rank == 1)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
    if (rank == 0) {
        by_blocking(&sender);
        fclose(fopen(name, "w"));
    }
    while (rank == 2 && access(name, F_OK) != 0)
        if (pause > 0)
            usleep(pause);
}

SCENARIO(one_sleeps_in_a_loop)
{
    signal_by_file("slept", 20000);
}

SCENARIO(one_spins)
{
    signal_by_file("spun", 0);
}

/* Reads its factor, adds to a file and prints a time, none of which is a difference. */
SCENARIO(sum)
{
    if (rank > 0) {
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
        return;
    }
    int factor = 0, sum = 0;
    EXPECT(scanf("%d", &factor) == 1);
    void (*const forms[])(int *) = {by_polling, by_request, by_blocking};
    for (int i = 1, sender; i < size; i++) {
        forms[i % 3](&sender);
        sum = sum * factor + sender;
    }
    FILE *log = fopen("log", "a");
    fputs("ran\n", log);
    printf("sum %d, with %ld bytes logged, by process %d\n", sum, ftell(log), getpid());
    fclose(log);
}

/* Rank 3 sends only if rank 2 came first, and rank 0 is stuck only if rank 3 then beats rank 1. */
SCENARIO(late_choice)
{
    int first = 0, second;
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 1 || rank == 2)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
    if (rank == 3)
        MPI_Recv(&first, 1, MPI_INT, 0, 0, WORLD, IGNORE);
    if (rank == 3 && first == 2)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
    if (rank > 0)
        return;
    by_blocking(&first);
    MPI_Send(&first, 1, MPI_INT, 3, 0, WORLD);
    MPI_Irecv(&second, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &request);
    if (first == 2)
        MPI_Recv(&first, 1, MPI_INT, 3, 0, WORLD, IGNORE); /* <late_choice> */
    MPI_Wait(&request, IGNORE);
}

/* Rank 2 can come first only if rank 1's send to rank 0 is buffered. */
SCENARIO(needs_buffering)
{
    int word;
    if (rank == 2)
        MPI_Recv(&word, 1, MPI_INT, 1, 0, WORLD, IGNORE);
    if (rank > 0)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
    if (rank == 1)
        MPI_Send(&rank, 1, MPI_INT, 2, 0, WORLD);
    for (int i = 1; rank == 0 && i < size; i++)
        by_blocking(&word);
}

/* The wildcard is posted before any send, and is never completed. Rank 2 alone makes it abort. */
SCENARIO(never_completed)
{
    int word = 0;
    MPI_Request request;
    MPI_Status status;
    if (rank == 0)
        MPI_Irecv(&word, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &request);
    MPI_Barrier(WORLD);
    if (rank == 1)
        usleep(50000);
    if (rank > 0) {
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
        return;
    }
    MPI_Probe(MPI_ANY_SOURCE, 0, WORLD, &status);
    EXPECT(status.MPI_SOURCE == 2);
    MPI_Recv(&(int){0}, 1, MPI_INT, 2, 0, WORLD, IGNORE);
    MPI_Wait(&request, IGNORE);
}
