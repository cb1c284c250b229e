#include "../lab.h"

#include <ranklab/stage.h>

#include "fit.h"
#include "measure.h"

#define BUSY_LATENCY 1e-4

enum {
    SWAPPED_BYTES = 16384,
    MOST_PIECES = 256,
    TRACED_PIECES = 16,
};

static void predict(void)
{
    const struct cost cost = {*rl_doubles("t_s"), *rl_doubles("t_w")};
    const int bytes = rl_int("bytes"), n = rl_int("n");
    *rl_doubles("swap_time * 1e6") = swap_time(cost, bytes, rl_int("pieces")) * 1e6;
    *rl_doubles("broadcast_time * 1e6") = broadcast_time(cost, bytes, rl_int("ranks")) * 1e6;
    *rl_doubles("strips_time * 1e6") = strips_time(cost, n) * 1e6;
    *rl_doubles("blocks_time * 1e6") = blocks_time(cost, n, rl_int("side")) * 1e6;
}

static void swap_by(__typeof__(MPI_Sendrecv) *sendrecv, int bytes, int pieces)
{
    const int each = bytes / pieces, other = 1 - own_rank();
    for (int at = 0; at < bytes; at += each)
        sendrecv(outgoing + at, each, MPI_BYTE, other, 0, incoming + at, each, MPI_BYTE, other, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void swap(int bytes, int pieces)
{
    swap_by(PMPI_Sendrecv, bytes, pieces);
}

static void compare_with_a_run(void)
{
    /* These two are for the dashboard. */
    swap_by(MPI_Sendrecv, SWAPPED_BYTES, 1);
    swap_by(MPI_Sendrecv, SWAPPED_BYTES, TRACED_PIECES);

    double bytes[SAMPLES], seconds[SAMPLES];
    struct cost cost;
    take_samples(bytes, seconds);
    fit_line(bytes, seconds, SAMPLES, &cost.t_s, &cost.t_w);
    PMPI_Bcast(&cost, sizeof cost, MPI_BYTE, 0, MPI_COMM_WORLD);
    const bool speaks = own_rank() == 0;
    if (cost.t_s > BUSY_LATENCY) {
        if (speaks)
            puts("This machine is too busy for its times to mean anything.");
        return;
    }
    if (speaks) {
        show_cost(cost);
        printf("Two ranks swap %d bytes:\n%8s %14s %14s\n", SWAPPED_BYTES, "pieces", "predicted",
               "measured");
    }
    for (int pieces = 1; pieces <= MOST_PIECES; pieces *= 4) {
        const double measured = best_time(swap, SWAPPED_BYTES, pieces);
        if (speaks)
            printf("%8d %11.2f us %11.2f us\n", pieces,
                   swap_time(cost, SWAPPED_BYTES, pieces) * 1e6, measured * 1e6);
    }
}

int main(void)
{
    while (rl_next_case()) {
        if (own_rank() == 0)
            predict();
        if (rl_int("is_last"))
            compare_with_a_run();
    }
    return 0;
}
