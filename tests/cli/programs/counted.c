/* Each scenario prints modelled times, in microseconds, which tests/cli/counting.bats compares. */
#include <cblas.h>
#include <f77blas.h>
#include <mpi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    N = 1000,
    ROUNDS = 200
};

static int rank, size;
static double began;
static volatile double sink;

static void say(const char *name)
{
    printf("%s %.6f\n", name, 1e6 * (MPI_Wtime() - began));
    began = MPI_Wtime();
}

__attribute__((noinline)) static double sum(const double *a, int side, int outer, int inner)
{
    double total = 0;
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++)
            total += a[i * outer + j * inner];
    return total;
}

static void memory(void)
{
    static double fixed[N * N];
    double local[100 * 100], *a = malloc(sizeof fixed), *lent;
    MPI_Alloc_mem(sizeof fixed, MPI_INFO_NULL, &lent);
    for (int i = 0; i < N * N; i++)
        lent[i] = a[i] = local[i % 10000] = i;
    say("fill");
    sink = sum(a, N, N, 1);
    say("rows");
    sink = sum(a, N, 1, N);
    say("columns");
    sink = sum(lent, N, 1, N);
    say("lent");
    memcpy(fixed, a, sizeof fixed);
    say("copy");
    sink = sum(fixed, N, 1, N) + sum(local, 100, 1, 100);
    say("others");
    MPI_Free_mem(lent);
}

/* Either spelling of a routine must be read alike. */
static void routines(double *a, double *c, int is_fortran)
{
    int m = 300, n = 200, step = 2;
    double one = 1;
    for (int i = 0; i < m; i++)
        a[i * m + i] = 1;
    if (is_fortran) {
        dtrsm_("R", "L", "N", "U", &m, &n, &one, a, &m, c, &m);
        dsyrk_("L", "T", &n, &m, &one, a, &m, &one, c, &m);
        dgemv_("T", &m, &n, &one, a, &m, c, &step, &one, c + N, &step);
        dger_(&m, &n, &one, a, &step, a + N, &step, c, &m);
        daxpy_(&m, &one, a, &step, c, &step);
        dscal_(&m, &one, c, &step);
        dcopy_(&m, a, &step, c, &step);
        sink = ddot_(&m, a, &step, c, &step) + dnrm2_(&m, a, &step);
        return;
    }
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasNoTrans, CblasUnit, m, n, 1, a, m, c,
                m);
    cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, n, m, 1, a, m, 1, c, m);
    cblas_dgemv(CblasColMajor, CblasTrans, m, n, 1, a, m, c, step, 1, c + N, step);
    cblas_dger(CblasColMajor, m, n, 1, a, step, a + N, step, c, m);
    cblas_daxpy(m, 1, a, step, c, step);
    cblas_dscal(m, 1, c, step);
    cblas_dcopy(m, a, step, c, step);
    sink = cblas_ddot(m, a, step, c, step) + cblas_dnrm2(m, a, step);
}

static void libraries(void)
{
    int n = 500;
    double one = 1;
    double *a = calloc(N * N, sizeof *a), *c = a + 2 * n * n;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, n, n, n, 1, a, n, a + n * n, n, 1, c, n);
    say("dgemm");
    dgemm_("T", "N", &n, &n, &n, &one, a, &n, a + n * n, &n, &one, c, &n);
    say("fortran");
    for (int k = 0; k < n; k++)
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, 1, 1, a, n, a, n, 1, c, n);
    say("thin");
    for (int round = 0; round < 3; round++) {
        routines(a, c, round == 2);
        say((const char *[]){"cold", "routines", "routines_"}[round]);
    }
    FILE *file = tmpfile();
    fwrite(a, sizeof *a, N * N, file);
    fclose(file);
    say("file");
}

struct flags {
    volatile int is_ready;
    atomic_flag lock;
    int total;
};

/* Rank 0 sets a flag after 5 ms. Then all take turns at a spin lock, for 10 us each time. */
static void share(int rounds)
{
    struct flags *shared;
    MPI_Win window;
    MPI_Win_allocate_shared(sizeof *shared, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &shared, &window);
    MPI_Win_shared_query(window, 0, &(MPI_Aint){0}, &(int){0}, &shared);
    if (rank == 0)
        *shared = (struct flags){0, ATOMIC_FLAG_INIT, 0};
    MPI_Barrier(MPI_COMM_WORLD);
    began = MPI_Wtime();
    if (rank == 0) {
        usleep(5000);
        shared->is_ready = 1;
    }
    while (!shared->is_ready)
        continue;
    if (rank == 1)
        say("flag");
    for (int round = 0; round < rounds; round++) {
        while (atomic_flag_test_and_set(&shared->lock))
            continue;
        const int before = shared->total;
        usleep(10);
        shared->total = before + 1;
        atomic_flag_clear(&shared->lock);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) {
        say("lock");
        printf("total %d\n", shared->total);
    }
    MPI_Win_free(&window);
}

static void flag(void)
{
    share(0);
}

static void flags(void)
{
    share(ROUNDS);
}

/* A little arithmetic between tests is work, however long the message takes. */
static void overlap(void)
{
    int word = 0, is_done = 0;
    MPI_Request request;
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        usleep(5000);
        MPI_Send(&word, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    } else if (rank == 1) {
        began = MPI_Wtime();
        MPI_Irecv(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
        double x = 1;
        for (int i = 0; i < 2000; i++) {
            x = x * 1.0001 + 1;
            MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
        }
        sink = x;
        say("tests");
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

static void crash(void)
{
    double *volatile nowhere = NULL;
    for (int i = 0; i < size; i++)
        sink = nowhere[i * rank]; /* <crash> NOLINT(*NullDereference) */
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {{"memory", memory}, {"libraries", libraries}, {"flag", flag},
                     {"flags", flags},   {"overlap", overlap},     {"crash", crash}};
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int i = 1; i < count; i++)
        for (size_t j = 0; j < sizeof scenarios / sizeof *scenarios; j++) {
            began = MPI_Wtime();
            if (strcmp(words[i], scenarios[j].name) == 0)
                scenarios[j].run();
        }
    return MPI_Finalize();
}
