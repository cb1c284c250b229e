/*
 * One thread of rank 1 learns that a put has landed, and another reads the window. Each argument
 * names a way to order the two. `none` only makes the reader come second.
 */
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const char *way;
static int *cell, flag;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_barrier_t barrier;
static sem_t semaphore;

static bool is(const char *name)
{
    return strcmp(way, name) == 0;
}

static void learn(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

static void *read_cell(void *unused)
{
    if (*cell != 1) /* <read> */
        abort();
    return unused;
}

static void *wait_and_read(void *unused)
{
    while (!__atomic_load_n(&flag, __ATOMIC_RELAXED))
        sched_yield();
    if (is("atomic")) {
        __atomic_load_n(&flag, __ATOMIC_ACQUIRE);
    } else if (is("rwlock")) {
        pthread_rwlock_rdlock(&rwlock);
        pthread_rwlock_unlock(&rwlock);
    } else if (is("condition")) {
        pthread_mutex_lock(&mutex);
        pthread_cond_signal(&changed);
        pthread_mutex_unlock(&mutex);
    } else if (is("once")) {
        pthread_once(&once, learn);
    } else if (is("barrier")) {
        pthread_barrier_wait(&barrier);
    } else if (is("semaphore")) {
        sem_wait(&semaphore);
    }
    return read_cell(unused);
}

static void with_pthreads(void)
{
    pthread_t reader;
    flag = 0;
    pthread_create(&reader, NULL, wait_and_read, NULL);
    pthread_mutex_lock(&mutex);
    pthread_rwlock_wrlock(&rwlock);
    if (is("once"))
        pthread_once(&once, learn);
    else
        learn();
    pthread_rwlock_unlock(&rwlock);
    if (is("atomic"))
        __atomic_store_n(&flag, 1, __ATOMIC_RELEASE);
    else
        __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
    if (is("condition"))
        pthread_cond_wait(&changed, &mutex);
    else if (is("barrier"))
        pthread_barrier_wait(&barrier);
    else if (is("semaphore"))
        sem_post(&semaphore);
    pthread_mutex_unlock(&mutex);
    pthread_join(reader, NULL);
}

static void with_openmp(void)
{
#pragma omp parallel num_threads(2)
    if (is("omp_barrier")) {
#pragma omp master
        learn();
#pragma omp barrier
        read_cell(NULL);
    } else if (is("omp_ordered")) {
#pragma omp for ordered schedule(static, 1)
        for (int i = 0; i < 2; i++)
#pragma omp ordered
            i == 0 ? learn() : (void)read_cell(NULL);
    } else {
#pragma omp single
        {
#pragma omp task depend(out : flag)
            learn();
#pragma omp task depend(in : flag)
            read_cell(NULL);
        }
    }
}

int main(int argc, char **argv)
{
    int provided, rank;
    MPI_Win window;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(sizeof *cell, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &cell, &window);
    pthread_barrier_init(&barrier, NULL, 2);
    sem_init(&semaphore, 0, 0);
    for (int i = 1; i < argc; i++) {
        way = argv[i];
        if (rank == 0) {
            const int one = 1;
            MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, window);
            MPI_Put(&one, 1, MPI_INT, 1, 0, 1, MPI_INT, window); /* <put> */
            MPI_Win_unlock(1, window);
            learn();
        } else if (strncmp(way, "omp_", 4) == 0) {
            with_openmp();
        } else {
            with_pthreads();
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Win_free(&window);
    MPI_Finalize();
    return 0;
}
