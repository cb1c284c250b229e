/* The rules that still hold with MPI_THREAD_MULTIPLE. */
#define THREAD_LEVEL MPI_THREAD_MULTIPLE
#include "rules.h"

#include <pthread.h>

/* Declared here, since the linter's compiler may have no <omp.h>. */
int omp_get_thread_num(void);

static bool is_wrong;

static void in_two_threads(void *(*work)(void *), bool wrong)
{
    static int numbers[] = {0, 1};
    pthread_t threads[2];
    is_wrong = wrong;
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, &numbers[i]);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

RULE(one_thread)
{
    if (rank == 0 && !wrong)
        MPI_Send(ints, 1, MPI_INT, 1, 0, WORLD);
    if (rank == 1)
        /* <one_thread deadlock> */
        MPI_Recv(ints, 1, MPI_INT, 0, 0, WORLD, IGNORE);
}

/* A thread that sleeps by the clock will wake. */
static void *listen_or_talk(void *number)
{
    if (*(int *)number == 0 || is_wrong) {
        /* <joined deadlock> */
        MPI_Recv(ints + *(int *)number, 1, MPI_INT, (rank + 1) % 3, 0, WORLD, IGNORE);
    } else {
        usleep(600000);
        MPI_Send(more, 1, MPI_INT, (rank + 2) % 3, 0, WORLD);
    }
    return NULL;
}

RULE(joined)
{
    in_two_threads(listen_or_talk, wrong);
}

/* A thread that waits in a call which the probe does not see may be about to leave it. */
static void *listen_or_gather(void *number)
{
    static MPI_Comm copy;
    if (*(int *)number == 0) {
        /* <unseen_call deadlock> */
        MPI_Recv(ints, 1, MPI_INT, rank, 0, WORLD, IGNORE);
    } else if (!is_wrong) {
        usleep(rank == 0 ? 600000 : 50000);
        MPI_Comm_idup(WORLD, &copy, requests);
        wait_for(1);
        MPI_Send(more, 1, MPI_INT, rank, 0, WORLD);
        MPI_Comm_free(&copy);
    }
    return NULL;
}

RULE(unseen_call)
{
    in_two_threads(listen_or_gather, wrong);
}

RULE(in_a_team)
{
#pragma omp parallel num_threads(3)
    {
        if (omp_get_thread_num() == 1)
            /* <in_a_team deadlock> */
            MPI_Recv(ints, 1, MPI_INT, rank, 0, WORLD, IGNORE);
        if (omp_get_thread_num() == 2 && !wrong) {
            for (const double end = MPI_Wtime() + 0.4; MPI_Wtime() < end;)
                continue;
            MPI_Send(more, 1, MPI_INT, rank, 0, WORLD);
        }
    }
}

static void *swap_by_own_tag(void *number)
{
    const int tag = *(int *)number;
    char out[sizeof(int)] = {0}, in[sizeof(int)];
    for (int i = 0; i < 100; i++) {
        MPI_Datatype type = (i + tag) % 2 ? MPI_INT : MPI_FLOAT;
        MPI_Datatype taken = is_wrong && i == 50 ? MPI_UNSIGNED : type;
        /* <own_tags type-mismatch> */
        MPI_Sendrecv(out, 1, type, rank, tag, in, 1, taken, rank, tag, WORLD, IGNORE);
    }
    return NULL;
}

RULE(own_tags)
{
    in_two_threads(swap_by_own_tag, wrong);
}

/* Either thread may take either's message, and only its length tells the type. */
static void *share_a_tag(void *number)
{
    const int own = *(int *)number;
    char out[sizeof(double)] = {0}, in[sizeof(double)];
    for (int i = 0; i < 200; i++) {
        MPI_Message message;
        MPI_Status status;
        MPI_Request request;
        int bytes;
        MPI_Isend(out, 1, own ? MPI_INT : MPI_DOUBLE, (rank + 1) % 3, 0, WORLD, &request);
        MPI_Mprobe(MPI_ANY_SOURCE, 0, WORLD, &message, &status);
        MPI_Get_count(&status, MPI_BYTE, &bytes);
        MPI_Mrecv(in, 1, bytes == 4 ? MPI_INT : MPI_DOUBLE, &message, IGNORE);
        MPI_Wait(&request, IGNORE);
    }
    if (is_wrong && own == 1 && rank == 0) {
        MPI_Request request;
        /* <one_tag unreceived-message> */
        MPI_Isend(ints, 1, MPI_INT, 1, 7, WORLD, &request);
        MPI_Request_free(&request);
    }
    return NULL;
}

RULE(one_tag)
{
    in_two_threads(share_a_tag, wrong);
}

static MPI_Win window;

static void *put_own_word(void *number)
{
    const int place = is_wrong ? 0 : *(int *)number;
    /* <two_threads_put rma-race> put and its other put both reach */
    MPI_Put(number, 1, MPI_INT, rank, place, 1, MPI_INT, window);
    return NULL;
}

RULE(two_threads_put)
{
    int *exposed;
    MPI_Win_allocate(2 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &exposed, &window);
    MPI_Win_fence(0, window);
    in_two_threads(put_own_word, wrong);
    MPI_Win_fence(0, window);
    more[0] = exposed[0];
    MPI_Win_free(&window);
}

RULE(other_roots)
{
    /* <other_roots collective-mismatch> */
    MPI_Bcast(ints, 1, MPI_INT, wrong ? rank : 0, WORLD);
}
