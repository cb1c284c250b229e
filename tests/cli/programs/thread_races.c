/*
 * Races among threads, and with -DFIXED their correct look-alikes. The lines of a race are marked
 * <name> and, if there is a second, <name other>. None changes what the program goes on to do.
 */
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Declared here, since the linter's compiler may have no <omp.h>. */
int omp_get_thread_num(void);

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define RECEIVE_FROM(rank) MPI_Recv(NULL, 0, MPI_INT, rank, 0, WORLD, IGNORE)
#define PRAGMA(text) _Pragma(#text)
#define TWO_THREADS PRAGMA(omp parallel num_threads(2))
#define SECOND (omp_get_thread_num() == 1)
#ifdef FIXED
#define CURE(text) PRAGMA(omp text)
#define EITHER(wrong, right) right
#else
#define CURE(text)
#define EITHER(wrong, right) wrong
#endif

static __thread volatile int sink;

static void add(long *sum, int term)
{
    CURE(atomic)
    *sum += term; /* <sum> */
}

static void shared_sum(void)
{
    long part = 0;
#pragma omp parallel for
    for (int i = 0; i < 100; i++)
        add(&part, i); /* <caller> */
}

static void dynamic_loop(void)
{
    int *cells = calloc(3, sizeof *cells);
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < 2; i++)
        cells[EITHER(0, i)] = 1; /* <dynamic> */
    free(cells);
}

static void sections(void)
{
    static char text[2][16];
#pragma omp parallel sections
    {
#pragma omp section
        memset(text[0], 1, sizeof *text); /* <sections> */
#pragma omp section
        sink = (unsigned char)text[EITHER(0, 1)][3]; /* <sections other> */
    }
}

static void tasks(void)
{
    static int value;
#pragma omp parallel
#pragma omp single
    {
#pragma omp task
        value = 1; /* <tasks> */
        CURE(taskwait)
#pragma omp task
        sink = value; /* <tasks other> */
    }
}

static int visits;

static void *visit(void *lock)
{
    pthread_mutex_lock(lock);
    visits++; /* <pthreads> */
    pthread_mutex_unlock(lock);
    return NULL;
}

static void two_locks(void)
{
    static pthread_mutex_t locks[] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, visit, &locks[EITHER(i, 0)]);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

/* A relaxed flag holds the second thread back, and orders nothing. */
static void in_turn(int *flag)
{
    while (SECOND && !__atomic_load_n(flag, __ATOMIC_RELAXED))
        sched_yield();
}

static void pass_turn(int *flag) // NOLINT(readability-non-const-parameter)
{
    __atomic_store_n(flag, 1, EITHER(__ATOMIC_RELAXED, __ATOMIC_RELEASE));
}

/* The locks inside MPI and the probe must not pass for the program's. */
static void after_local_call(void)
{
    static long value;
    int flag = 0, size;
    TWO_THREADS
    {
        in_turn(&flag);
        if (!SECOND)
            value = 1; /* <local_call> */
        int own;
        MPI_Comm_size(WORLD, SECOND ? &size : &own);
        pass_turn(&flag);
        CURE(barrier)
        if (SECOND)
            sink = value; /* <local_call other> */
    }
}

static void collectives(void)
{
    MPI_Comm comms[2];
    int flag = 0;
    MPI_Comm_dup(WORLD, &comms[0]);
    MPI_Comm_dup(WORLD, &comms[1]);
    TWO_THREADS
    {
        in_turn(&flag);
        MPI_Barrier(comms[EITHER(0, SECOND)]); /* <collectives> */
        pass_turn(&flag);
    }
    MPI_Comm_free(&comms[0]);
    MPI_Comm_free(&comms[1]);
}

static void one_request(void)
{
    MPI_Request request;
    int flag = 0;
    MPI_Ibarrier(WORLD, &request);
    TWO_THREADS
    {
        in_turn(&flag);
        CURE(critical)
        MPI_Wait(&request, IGNORE); /* <request> */
        pass_turn(&flag);
    }
}

static void buffers(void)
{
    int out = 0, in = 0, flag = 0;
    static long late;
    MPI_Request request;
    TWO_THREADS
    {
        if (SECOND)
            out = 1; /* <sent other> */
        CURE(barrier)
#pragma omp master
        MPI_Allreduce(&out, &in, 1, MPI_INT, MPI_SUM, WORLD); /* <sent> */
    }
    MPI_Iallreduce(MPI_IN_PLACE, &late, 1, MPI_LONG, MPI_SUM, WORLD, &request);
    TWO_THREADS
    {
        in_turn(&flag);
#pragma omp master
        MPI_Wait(&request, IGNORE); /* <completed> */
        pass_turn(&flag);
        CURE(barrier)
        if (SECOND)
            sink = (int)late; /* <completed other> */
    }
}

static void probes(void)
{
    int flag = 0, rank;
    MPI_Request sends[2];
    MPI_Comm_rank(WORLD, &rank);
    for (int i = 0; i < 2; i++)
        MPI_Isend(NULL, 0, MPI_INT, rank, 0, WORLD, &sends[i]);
    TWO_THREADS
    {
        in_turn(&flag);
        CURE(critical)
        (void)(MPI_Probe(rank, 0, WORLD, IGNORE), RECEIVE_FROM(rank)); /* <probes> */
        pass_turn(&flag);
    }
    MPI_Waitall(2, sends, MPI_STATUSES_IGNORE);
}

static void early_free(void)
{
    MPI_Comm comm;
    int flag = 0, size;
    MPI_Comm_dup(WORLD, &comm);
    TWO_THREADS
    {
        MPI_Comm own = comm;
        in_turn(&flag);
        if (!SECOND)
            MPI_Comm_size(own, &size); /* <free other> */
        pass_turn(&flag);
        CURE(barrier)
        if (SECOND)
            MPI_Comm_free(&own); /* <free> */
    }
}

static void early_finalize(void)
{
    int flag = 0, size;
    TWO_THREADS
    {
        if (SECOND) {
            MPI_Comm_size(WORLD, &size); /* <finalize other> */
            pass_turn(&flag);
        } else {
            while (!__atomic_load_n(&flag, EITHER(__ATOMIC_RELAXED, __ATOMIC_ACQUIRE)))
                sched_yield();
            MPI_Finalize(); /* <finalize> */
        }
    }
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    shared_sum();
    dynamic_loop();
    sections();
    tasks();
    two_locks();
    after_local_call();
    collectives();
    one_request();
    buffers();
    probes();
    early_free();
    early_finalize();
    return 0;
}
