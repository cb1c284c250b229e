#include "library.h"

#include <cblas.h>
#include <math.h>
#include <mpi.h>

enum {
    SIDE = 1024,
    TRIES = 3,
    ROUND_TRIPS = 100,
    LARGE_BYTES = SIDE * SIDE * sizeof(double) / 4
};

struct workshop {
    rl_comm *comm;
    rl_gemm gemm;
    rl_region *region;
    double *room;
};

static void ping_pong(struct workshop *shop)
{
    const int other = 1 - rl_boot_rank();
    for (int i = 0; i < 2 * ROUND_TRIPS; i++)
        check(i % 2 == other ? rl_recv(shop->comm, other, 0, shop->room, 8, NULL)
                             : rl_send(shop->comm, other, 0, shop->room, 8, NULL));
}

static void large_get(struct workshop *shop)
{
    check(rl_get(shop->region, 1 - rl_boot_rank(), 0, shop->room, LARGE_BYTES, NULL));
}

static void own_dgemm(struct workshop *shop)
{
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, SIDE / 2, SIDE, SIDE / 2, 1,
                rl_matrix_data(shop->gemm.a), SIDE, rl_matrix_data(shop->gemm.b), SIDE, 0,
                rl_matrix_data(shop->gemm.c), SIDE);
}

static void by_get(struct workshop *shop)
{
    check(rl_srumma(&shop->gemm, &(rl_srumma_options){.ranks_per_node = 1, .cut = {2, 1, 1}}));
}

static void by_messages(struct workshop *shop)
{
    check(rl_summa(&shop->gemm));
}

/* Both ranks work at once, as they do in a multiplication. Noise only ever adds time. */
static double shortest(void (*work)(struct workshop *), struct workshop *shop)
{
    double best = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        check(rl_comm_barrier(shop->comm));
        const double start = MPI_Wtime();
        work(shop);
        check(rl_comm_barrier(shop->comm));
        best = fmin(best, MPI_Wtime() - start);
    }
    return best;
}

static void print_networks(double flops)
{
    const struct {
        const char *name;
        struct machine machine;
    } networks[] = {{"TCP, 10 Gb/s, 20 us", {20e-6, 1 / 1.25e9, flops, false}},
                    {"RDMA, 10 Gb/s, 3 us", {3e-6, 1 / 1.25e9, flops, true}},
                    {"RDMA, 200 Gb/s, 1 us", {1e-6, 1 / 25e9, flops, true}}};
    printf("\nPredicted for typical networks and this dgemm: n = 16384 on 32 by 32, in ms\n"
           "  %-22s %9s %9s %12s\n",
           "", "compute", "by get", "by messages");
    for (size_t i = 0; i < sizeof networks / sizeof *networks; i++) {
        const struct prediction times = predict(networks[i].machine, 16384, 32, 32);
        printf("  %-22s %9.1f %9.1f %12.1f\n", networks[i].name, 1e3 * times.compute,
               1e3 * times.by_get, 1e3 * times.by_messages);
    }
}

static void compare(struct workshop *shop)
{
    struct machine here = {.t_s = shortest(ping_pong, shop) / (2 * ROUND_TRIPS)};
    here.t_w = shortest(large_get, shop) / LARGE_BYTES;
    here.flops = 0.5 * SIDE * SIDE * SIDE / shortest(own_dgemm, shop);
    const double get_time = shortest(by_get, shop), message_time = shortest(by_messages, shop);
    expect_product(shop->gemm.c, SIDE);
    if (rl_boot_rank() != 0)
        return;
    const struct prediction times = predict(here, SIDE, 2, 1);
    printf("Measured here on 2 ranks, with the check watching every transfer:\n"
           "  t_s = %.2f us, t_w = %.3f ns a byte (%.1f GB/s), dgemm = %.1f GFLOP/s a rank\n\n",
           1e6 * here.t_s, 1e9 * here.t_w, 1e-9 / here.t_w, 1e-9 * here.flops);
    printf("n = %d on 2 by 1, in ms   predicted  measured\n"
           "  %-24s %9.1f %9.1f\n  %-24s %9.1f %9.1f\n",
           SIDE, "by get (SRUMMA)", 1e3 * times.by_get, 1e3 * get_time, "by messages (SUMMA)",
           1e3 * times.by_messages, 1e3 * message_time);
    print_networks(here.flops);
}

static void measure(void)
{
    struct workshop shop = {.room = calloc(1, LARGE_BYTES)};
    check(rl_matmul_connect(&shop.comm));
    check(rl_region_create(shop.comm, LARGE_BYTES, &shop.region));
    const rl_grid grid = {2, 1};
    rl_matrix *a = ones(shop.comm, SIDE, SIDE, grid), *b = ones(shop.comm, SIDE, SIDE, grid);
    shop.gemm = (rl_gemm){.alpha = 1, .a = a, .b = b, .c = ones(shop.comm, SIDE, SIDE, grid)};
    compare(&shop);
    rl_matrix_destroy(shop.gemm.c);
    rl_matrix_destroy(b);
    rl_matrix_destroy(a);
    rl_region_destroy(shop.region);
    rl_comm_close(shop.comm);
    free(shop.room);
}

int main(void)
{
    while (rl_next_case()) {
        const double *given = rl_doubles("t_s, t_w, flops");
        const struct machine machine = {given[0], given[1], given[2], rl_int("overlaps")};
        const struct prediction times = predict(machine, rl_int("n"), rl_int("p"), rl_int("q"));
        *rl_doubles("compute") = times.compute;
        *rl_doubles("by_get") = times.by_get;
        *rl_doubles("by_messages") = times.by_messages;
        if (rl_int("measure"))
            measure();
    }
    return 0;
}
