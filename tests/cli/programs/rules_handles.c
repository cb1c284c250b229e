/* The standard's rules for requests, other handles, and inter-communicators. */
#include "rules.h"

RULE(read_too_soon)
{
    /* <read_too_soon other> */
    MPI_Irecv(ints, 4, MPI_INT, rank, 0, WORLD, requests);
    MPI_Send((int[]){1, 2, 3}, 3, MPI_INT, rank, 0, WORLD);
    /* <read_too_soon buffer-in-use> */
    more[0] = ints[wrong ? 2 : 4];
    wait_for(1);
    if (ints[2] != 3)
        abort();
}

RULE(written_between_starts)
{
    int word = 0;
    /* <written_between_starts other> */
    MPI_Recv_init(&word, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, requests);
    for (int i = 1; i < 4; i++) {
        MPI_Start(requests);
        MPI_Send(&i, 1, MPI_INT, rank, 0, WORLD);
        if (!wrong)
            wait_for(1);
        /* <written_between_starts buffer-in-use> */
        if (word++ != i)
            abort();
    }
    MPI_Request_free(requests);
}

RULE(freed_while_filled)
{
    int *block = calloc(4, sizeof *block);
    /* <freed_while_filled buffer-in-use> */
    MPI_Irecv(wrong ? block : ints, 4, MPI_INT, rank, 0, WORLD, requests);
    MPI_Send(more, 4, MPI_INT, rank, 0, WORLD);
    free(block);
    wait_for(1);
}

RULE(started_twice)
{
    /* <started_twice other> */
    MPI_Send_init(ints, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, requests);
    MPI_Start(requests);
    if (!wrong)
        wait_for(1);
    /* <started_twice call-order> */
    MPI_Startall(1, requests);
    wait_for(1);
    MPI_Request_free(requests);
}

/* The standard's own example: cancelling a send that is never received must succeed. */
RULE(cancelled)
{
    if (rank != 0)
        return;
    /* <cancelled unreceived-message> */
    MPI_Isend(ints, 64, MPI_INT, 1, 99, WORLD, requests);
    (wrong ? MPI_Request_free : MPI_Cancel)(requests);
    wait_for(1);
}

RULE(stale_request)
{
    MPI_Isend(ints, 1, MPI_INT, rank, 0, WORLD, &requests[0]);
    MPI_Request copy = requests[0];
    MPI_Recv(more, 1, MPI_INT, rank, 0, WORLD, IGNORE);
    /* <stale_request other> */
    MPI_Wait(&requests[0], IGNORE);
    /* <stale_request invalid-argument> */
    MPI_Wait(wrong ? &copy : &requests[0], IGNORE);
}

RULE(stale_type)
{
    MPI_Datatype type = strided(), copy = type;
    if (!wrong)
        MPI_Type_dup(type, &copy);
    /* <stale_type other> */
    MPI_Type_free(&type);
    /* <stale_type invalid-argument> */
    MPI_Bcast(ints, 1, copy, 0, WORLD);
    MPI_Type_free(&copy);
}

RULE(stale_communicator)
{
    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm copy = comm;
    /* <stale_communicator other> */
    MPI_Comm_free(&comm);
    if (!wrong) {
        MPI_Comm_idup(WORLD, &copy, requests);
        wait_for(1);
    }
    /* <stale_communicator invalid-argument> */
    MPI_Barrier(copy);
    MPI_Comm_free(&copy);
}

static MPI_Comm half, both;

/* Rank 0 against ranks 1 and 2. */
static void face_each_other(void)
{
    MPI_Comm_split(WORLD, rank > 0, 0, &half);
    MPI_Intercomm_create(half, 0, WORLD, rank == 0, 0, &both);
}

static void part(void)
{
    MPI_Comm_free(&both);
    MPI_Comm_free(&half);
}

RULE(one_buffer_across)
{
    face_each_other();
    /* <one_buffer_across invalid-argument> is given the same buffer */
    MPI_Allreduce(ints, wrong ? ints : more, 1, MPI_INT, MPI_SUM, both);
    part();
}

/* Each direction has a count of its own. */
RULE(counts_across)
{
    face_each_other();
    const int given = rank == 0 ? 1 : 2, taken = wrong ? given : 3 - given;
    /* <counts_across collective-mismatch> */
    MPI_Allgather(ints, given, MPI_INT, more, taken, MPI_INT, both);
    part();
}

/* Whatever the root's neighbour passes goes unused. */
RULE(types_across)
{
    face_each_other();
    if (rank == 0)
        /* <types_across type-mismatch> */
        MPI_Reduce(ints, NULL, 2, wrong ? MPI_FLOAT : MPI_INT, MPI_SUM, 1, both);
    else if (rank == 1)
        MPI_Reduce(NULL, NULL, 7, MPI_DOUBLE, MPI_MAX, MPI_PROC_NULL, both);
    else
        /* <types_across other> */
        MPI_Reduce(NULL, more, 2, MPI_INT, MPI_SUM, MPI_ROOT, both);
    part();
}

RULE(root_across)
{
    face_each_other();
    /* <root_across collective-mismatch> */
    MPI_Ibcast(ints, 1, MPI_INT, rank == 0 && !wrong ? MPI_ROOT : 0, both, requests);
    wait_for(1);
    part();
}

RULE(room_across)
{
    face_each_other();
    int *all = malloc((rank == 0 && !wrong ? 2 : 1) * sizeof *all);
    /* <room_across memory> */
    MPI_Gather(ints, 1, MPI_INT, all, 1, MPI_INT, rank == 0 ? MPI_ROOT : 0, both);
    free(all);
    part();
}

RULE(among_neighbours)
{
    MPI_Comm line;
    const int ones[] = {1, 1}, steps[] = {0, 1};
    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &line);
    if (wrong && rank == 2)
        /* <among_neighbours other> */
        MPI_Barrier(line);
    /* <among_neighbours collective-mismatch> */
    MPI_Neighbor_alltoallv(ints, ones, steps, MPI_INT, more, ones, steps, MPI_INT, line);
    MPI_Ineighbor_alltoall(ints, 2, MPI_INT, more, 2, MPI_INT, line, requests);
    wait_for(1);
    MPI_Comm_free(&line);
}

/* A root that only gives needs nobody in order to finish. */
RULE(started_alone)
{
    if (rank == 2 && wrong)
        return;
    /* <started_alone collective-mismatch> */
    MPI_Ibcast(ints, 1, MPI_INT, 0, WORLD, requests);
    wait_for(1);
}
