#include "../lab.h"

#include <ranklab/stage.h>

#include "measure.h"

static struct cost fit(const double *bytes, const double *seconds, int count)
{
    struct sample samples[count];
    for (int i = 0; i < count; i++)
        samples[i] = (struct sample){bytes[i], seconds[i]};
    return fit_cost(samples, count);
}

static void fit_own_machine(void)
{
    double bytes[SAMPLES], seconds[SAMPLES];
    MPI_Barrier(MPI_COMM_WORLD);
    take_samples(bytes, seconds);
    if (own_rank() != 0)
        return;
    const struct cost cost = fit(bytes, seconds, SAMPLES);
    show_cost(cost);
    printf("%8s %14s %14s\n", "bytes", "measured", "your line");
    for (int i = 0; i < SAMPLES; i++)
        printf("%8.0f %11.2f us %11.2f us\n", bytes[i], seconds[i] * 1e6,
               (cost.t_s + bytes[i] * cost.t_w) * 1e6);
}

int main(void)
{
    while (rl_next_case()) {
        if (own_rank() == 0) {
            const struct cost cost =
                fit(rl_doubles("bytes"), rl_doubles("seconds"), (int)rl_count("bytes"));
            *rl_doubles("t_s * 1e6") = cost.t_s * 1e6;
            *rl_doubles("t_w * 1e12") = cost.t_w * 1e12;
        }
        if (rl_int("is_last"))
            fit_own_machine();
    }
    return 0;
}
