/* Correct uses of MPI that come close to a rule: unusual [threads]. For four ranks. */
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, a[64], b[64];
static const int ones[] = {1, 1, 1, 1}, steps[] = {0, 1, 2, 3}, zeros[4];

static void absolute_addresses(void)
{
    double real = 0;
    MPI_Aint places[2];
    MPI_Datatype both;
    MPI_Get_address(&real, &places[0]);
    MPI_Get_address(a, &places[1]);
    MPI_Type_create_struct(2, ones, places, (MPI_Datatype[]){MPI_DOUBLE, MPI_INT}, &both);
    MPI_Type_commit(&both);
    if (rank == 0)
        MPI_Bcast(MPI_BOTTOM, 1, both, 0, WORLD);
    else
        MPI_Bcast(b, 1, MPI_DOUBLE_INT, 0, WORLD);
    MPI_Type_free(&both);
}

static void columns(void)
{
    int matrix[16] = {0}, column[4];
    MPI_Datatype strided, narrow, backwards;
    MPI_Type_vector(4, 1, 4, MPI_INT, &strided);
    MPI_Type_create_resized(strided, 0, sizeof(int), &narrow);
    MPI_Type_create_resized(MPI_INT, 0, -(MPI_Aint)sizeof(int), &backwards);
    MPI_Type_commit(&narrow);
    MPI_Type_commit(&backwards);
    MPI_Scatter(matrix, 1, narrow, column, 4, MPI_INT, 1, WORLD);
    MPI_Allgather(column + 3, 4, backwards, matrix, 1, narrow, WORLD);
    MPI_Type_free(&strided);
    MPI_Type_free(&narrow);
    MPI_Type_free(&backwards);
}

static void odd_collectives(void)
{
    MPI_Datatype types[] = {MPI_INT, MPI_FLOAT, MPI_INT, MPI_FLOAT}, own = types[rank];
    const int bytes[] = {0, 4, 8, 12};
    MPI_Alltoallw(a, ones, bytes, types, b, ones, bytes, (MPI_Datatype[]){own, own, own, own},
                  WORLD);
    MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, a, ones, steps, MPI_INT, WORLD);
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, a, ones, steps, MPI_INT, WORLD);
    MPI_Scatterv(a, ones, zeros, MPI_INT, rank == 2 ? MPI_IN_PLACE : a, 1, MPI_INT, 2, WORLD);
    MPI_Reduce_scatter(MPI_IN_PLACE, a, steps, MPI_INT, MPI_SUM, WORLD);
    MPI_Reduce_scatter(a, a + 6, steps, MPI_INT, MPI_SUM, WORLD);
    MPI_Exscan(a, b, 1, MPI_INT, MPI_SUM, WORLD);
    MPI_Reduce(a, rank == 0 ? b : a, 1, MPI_2INT, MPI_MINLOC, 0, WORLD);
    MPI_Allreduce(a, a, 0, MPI_INT, MPI_SUM, WORLD);
    MPI_Bcast(NULL, 0, own, 3, WORLD);
}

static void two_groups(void)
{
    MPI_Comm half, both, copy, merged;
    MPI_Group members;
    MPI_Request request;
    MPI_Comm_split(WORLD, rank > 0, 0, &half);
    MPI_Intercomm_create(half, 0, WORLD, rank == 0, 0, &both);
    MPI_Comm_dup(both, &copy);
    const int root = rank == 0 ? 1 : rank == 2 ? MPI_ROOT : MPI_PROC_NULL;
    MPI_Reduce(a, b, 2, MPI_INT, MPI_SUM, root, copy);
    MPI_Igather(a, 1, MPI_INT, b, 1, MPI_INT, root, both, &request);
    MPI_Wait(&request, IGNORE);
    MPI_Allgather(a, 1, MPI_INT, b, 1, MPI_INT, both);
    if (rank > 0)
        MPI_Send(a, 1, MPI_INT, 0, 0, copy);
    for (int i = 0; rank == 0 && i < 3; i++)
        MPI_Recv(b, 1, MPI_INT, MPI_ANY_SOURCE, 0, copy, IGNORE);
    MPI_Intercomm_merge(both, rank == 0, &merged);
    MPI_Barrier(merged);
    MPI_Comm_free(&copy);
    MPI_Comm_group(half, &members);
    MPI_Comm_create_group(WORLD, members, 0, &copy);
    MPI_Allreduce(a, b, 1, MPI_INT, MPI_SUM, copy);
    MPI_Group_free(&members);
    MPI_Comm_free(&copy);
    MPI_Comm_free(&merged);
    MPI_Comm_free(&both);
    MPI_Comm_free(&half);
}

static void withdrawn_and_refused(void)
{
    MPI_Comm own;
    MPI_Request requests[2];
    MPI_Comm_dup(MPI_COMM_SELF, &own);
    MPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN);
    MPI_Irecv(b, 1, MPI_FLOAT, 0, 0, own, &requests[0]);
    MPI_Cancel(&requests[0]);
    for (int room = 1; room <= 2; room++) {
        MPI_Isend(a, 2, MPI_INT, 0, 0, own, &requests[1]);
        if ((MPI_Recv(b + 1, room, MPI_INT, 0, 0, own, IGNORE) == MPI_SUCCESS) != (room == 2))
            abort();
        MPI_Wait(&requests[1], IGNORE);
    }
    MPI_Wait(&requests[0], IGNORE);
    MPI_Comm_free(&own);
}

static void given_up(void)
{
    MPI_Request request;
    MPI_Status status;
    int word = 7, cancelled;
    MPI_Isend(&word, 1, MPI_INT, rank, 0, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    word = cancelled ? 7 : 0;
    if (!cancelled)
        MPI_Recv(&word, 1, MPI_INT, rank, 0, WORLD, IGNORE);
    if (word != 7)
        abort();
    for (int i = 0; i < 20; i++) {
        MPI_Isend(&steps[i % 4], 1, MPI_INT, rank ^ 1, 1, WORLD, &request);
        MPI_Request_free(&request);
        MPI_Recv(&word, 1, MPI_INT, rank ^ 1, 1, WORLD, IGNORE);
        if (word != i % 4 || request != MPI_REQUEST_NULL)
            abort();
    }
}

/* Two threads' messages share a tag, but not a communicator. */
static void *converse(void *argument)
{
    MPI_Comm comm = *(MPI_Comm *)argument;
    for (int i = 0, out = 0, in; i < 50; i++, out++) {
        MPI_Request request;
        MPI_Datatype type = i % 2 ? MPI_INT : MPI_FLOAT;
        MPI_Isend(&out, 1, type, rank ^ 1, 0, comm, &request);
        MPI_Recv(&in, 1, type, MPI_ANY_SOURCE, 0, comm, IGNORE);
        MPI_Wait(&request, IGNORE);
        MPI_Allreduce(MPI_IN_PLACE, &in, 1, type, MPI_MAX, comm);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, argc > 1 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &level);
    MPI_Comm_rank(WORLD, &rank);
    absolute_addresses();
    columns();
    odd_collectives();
    two_groups();
    withdrawn_and_refused();
    given_up();
    MPI_Comm comms[2];
    pthread_t threads[2];
    for (int i = 0; level == MPI_THREAD_MULTIPLE && i < 2; i++) {
        MPI_Comm_dup(WORLD, &comms[i]);
        pthread_create(&threads[i], NULL, converse, &comms[i]);
    }
    for (int i = 0; level == MPI_THREAD_MULTIPLE && i < 2; i++) {
        pthread_join(threads[i], NULL);
        MPI_Comm_free(&comms[i]);
    }
    MPI_Finalize();
    return 0;
}
