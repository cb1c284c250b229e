/* What a program can see of modelled time. Each scenario stops the run if a time is not as it must
 * be. */
#include "scenario.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <time.h>

#define NEAR(seconds, expected) EXPECT(fabs((seconds) - (expected)) <= 0.01 * (expected))

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

SCENARIO(an_hour_passes_at_once)
{
    struct timeval before, after;
    const double wtime = MPI_Wtime(), omp = omp_get_wtime(),
                 monotonic = seconds_on(CLOCK_MONOTONIC);
    const time_t calendar = time(NULL);
    gettimeofday(&before, NULL);
    if (rank == 0)
        sleep(3600);
    MPI_Request request;
    MPI_Ibarrier(WORLD, &request);
    for (int done = 0; !done;)
        MPI_Test(&request, &done, IGNORE);
    gettimeofday(&after, NULL);
    NEAR(MPI_Wtime() - wtime, 3600);
    NEAR(omp_get_wtime() - omp, 3600);
    NEAR(seconds_on(CLOCK_MONOTONIC) - monotonic, 3600);
    NEAR((double)(time(NULL) - calendar), 3600);
    NEAR((double)(after.tv_sec - before.tv_sec), 3600);
    EXPECT(rank > 0 || clock() < CLOCKS_PER_SEC);
}

/* Nothing ever comes, so only the loop's own count or time limit can end it. */
SCENARIO(polls_that_give_up)
{
    int found;
    double start = MPI_Wtime();
    for (int i = 0; i < 100; i++)
        MPI_Iprobe(left, 77, WORLD, &found, IGNORE);
    MPI_Barrier(WORLD);
    EXPECT(MPI_Wtime() - start < 1e-3);
    for (start = MPI_Wtime(); MPI_Wtime() < start + 2;)
        MPI_Iprobe(left, 77, WORLD, &found, IGNORE);
    NEAR(MPI_Wtime() - start, 2);
    for (int i = 0; i < 10000; i++)
        MPI_Iprobe(left, 77, WORLD, &found, IGNORE);
}

/* It must be a run's first scenario, while long loops of polls are still paid for. */
SCENARIO(a_count_of_polls_runs_out_first)
{
    int found = 0;
    if (rank == 1) {
        usleep(100000);
        MPI_Send(NULL, 0, MPI_INT, 0, 78, WORLD);
    }
    for (int i = 0; rank == 0 && i < 20000 && !found; i++)
        MPI_Iprobe(1, 78, WORLD, &found, IGNORE);
    EXPECT(!found);
    if (rank == 0)
        MPI_Recv(NULL, 0, MPI_INT, 1, 78, WORLD, IGNORE);
}

static double time_shift(int count, MPI_Datatype type)
{
    static double matrix[512 * 512];
    const double start = MPI_Wtime();
    MPI_Sendrecv_replace(matrix, count, type, right, 0, left, 0, WORLD, IGNORE);
    return MPI_Wtime() - start;
}

SCENARIO(a_column_costs_more_than_a_row)
{
    MPI_Datatype column, row;
    MPI_Type_vector(512, 1, 512, MPI_DOUBLE, &column);
    MPI_Type_vector(512, 1, 1, MPI_DOUBLE, &row);
    MPI_Type_commit(&column);
    MPI_Type_commit(&row);
    MPI_Barrier(WORLD);
    time_shift(512, MPI_DOUBLE);
    const double by_row = time_shift(1, row);
    EXPECT(time_shift(1, column) > 1.5 * by_row);
    MPI_Type_free(&column);
    MPI_Type_free(&row);
}

SCENARIO(the_earliest_sender_comes_first)
{
    MPI_Barrier(WORLD);
    if (rank > 0) {
        usleep(1000 * (unsigned)(size - rank));
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
    }
    for (int expected = size - 1, sender; rank == 0 && expected > 0; expected--) {
        MPI_Recv(&sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE);
        EXPECT(sender == expected);
    }
}

SCENARIO(the_earliest_atomic_comes_first)
{
    long *counter, ticket;
    MPI_Win window;
    MPI_Win_allocate(sizeof(long), sizeof(long), MPI_INFO_NULL, WORLD, &counter, &window);
    *counter = 0;
    MPI_Barrier(WORLD);
    usleep(1000 * (unsigned)(size - rank));
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    MPI_Fetch_and_op(&(long){1}, &ticket, MPI_LONG, 0, 0, MPI_SUM, window);
    MPI_Win_unlock(0, window);
    EXPECT(ticket == size - 1 - rank);
    MPI_Win_free(&window);
}

/* On a machine with two cores in each node. */
SCENARIO(neighbours_share_memory)
{
    MPI_Comm node;
    MPI_Win window;
    MPI_Aint bytes;
    volatile int *flag;
    int local, unit;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &local);
    EXPECT(local == rank % 2);
    MPI_Win_allocate_shared(sizeof(int), 1, MPI_INFO_NULL, node, (void *)&flag, &window);
    MPI_Win_shared_query(window, 0, &bytes, &unit, (void *)&flag);
    *flag = 0;
    MPI_Barrier(node);
    const double start = MPI_Wtime();
    if (local == 1) {
        usleep(5000);
        *flag = 1;
    }
    while (*flag == 0)
        continue;
    NEAR(MPI_Wtime() - start, 5e-3);
    MPI_Win_free(&window);
    MPI_Comm_free(&node);
}

SCENARIO(roots_differ)
{
    int word = 0, sum;
    MPI_Reduce(&word, &sum, 1, MPI_INT, MPI_SUM, rank, WORLD);
}

static void *lock_it(void *mutex)
{
    pthread_mutex_lock(mutex);
    return NULL;
}

SCENARIO(joins_with_the_lock_held)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_t thread;
    lock_it(&mutex);
    pthread_create(&thread, NULL, lock_it, &mutex);
    pthread_join(thread, NULL);
}

static double sink;

static double work(int amount)
{
    double x = amount;
    for (int i = 0; i < 100 * amount; i++)
        x = x * 0.999 + 1;
    return x;
}

static double time_triangle(int threads, omp_sched_t schedule)
{
    double sum = 0;
    omp_set_schedule(schedule, 0);
    const double start = omp_get_wtime();
#pragma omp parallel for num_threads(threads) schedule(runtime) reduction(+ : sum)
    for (int i = 0; i < 400; i++)
        sum += work(i);
    sink += sum;
    return omp_get_wtime() - start;
}

/* These are for one rank on infiniband's sixteen cores in two sockets. */
SCENARIO(threads_scale_by_their_schedule)
{
    const double alone = time_triangle(1, omp_sched_static);
    const double in_blocks = alone / time_triangle(8, omp_sched_static);
    const double dealt = alone / time_triangle(8, omp_sched_dynamic);
    const double crowded = alone / time_triangle(32, omp_sched_dynamic);
    printf("speed-ups: %.2f %.2f %.2f\n", in_blocks, dealt, crowded);
    EXPECT(in_blocks > 4 && in_blocks < 64.0 / 15); /* the last has 15/64 of the triangle */
    EXPECT(dealt > 7.5 && dealt < 8);
    EXPECT(crowded > 10 && crowded < 16);
}

static double time_sweep(int setters, int threads)
{
    const long count = 1L << 24;
    double *values = malloc(count * sizeof *values), sum = 0;
#pragma omp parallel for num_threads(setters)
    for (long i = 0; i < count; i++)
        values[i] = 1;
    const double start = omp_get_wtime();
#pragma omp parallel for num_threads(threads) reduction(+ : sum)
    for (long i = 0; i < count; i += 8)
        sum += values[i];
    sink += sum;
    return omp_get_wtime() -
           start; /* the memory is kept, so that the next sweep gets fresh pages */
}

SCENARIO(threads_share_the_memory_that_they_first_touched)
{
    const double alone = time_sweep(1, 1), near = time_sweep(16, 16), far = time_sweep(1, 16);
    printf("sweeps: %g %g %g\n", alone, near, far);
    EXPECT(near < alone / 8);
    EXPECT(near > 8.0 * (1 << 24) / 200e9); /* both sockets' bandwidth */
    EXPECT(far > 1.8 * near);
}

static double time_rand(int threads)
{
    long sum = 0;
    const double start = omp_get_wtime();
#pragma omp parallel for num_threads(threads) reduction(+ : sum)
    for (int i = 0; i < 100000; i++)
        sum += rand() % 2; // NOLINT(*-msc30-c,*-msc50-cpp)
    sink += (double)sum;
    return omp_get_wtime() - start;
}

SCENARIO(threads_queue_for_rand_and_add_to_the_processor_time)
{
    const double alone = time_rand(1);
    const clock_t before = clock();
    const double together = time_rand(4);
    EXPECT(together > alone);
    EXPECT((double)(clock() - before) / CLOCKS_PER_SEC > 3 * together);
}

SCENARIO(threads_take_turns_on_a_plain_flag)
{
    static int turn;
    const double start = omp_get_wtime();
#pragma omp parallel num_threads(2)
    for (int round = 0; round < 100; round++) {
        while (turn % 2 != omp_get_thread_num()) {
#pragma omp flush
        }
        turn++;
    }
    EXPECT(turn == 200 && omp_get_wtime() - start < 200 * 110e-6);
}
