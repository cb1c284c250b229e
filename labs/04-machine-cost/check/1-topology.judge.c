#include <ranklab/judge.h>

#include "machines.h"

#include <stdint.h>

static int64_t cache_between(const struct machine *machine, int core, int other)
{
    if (core == other)
        return (machine->has_l1 ? 32 : machine->l2_kib) * INT64_C(1024);
    return node_of(machine, core) == node_of(machine, other) ? machine->l3_kib * INT64_C(1024) : 0;
}

void rl_judge_prepare(rl_case *c)
{
    const struct machine machine = give_machine(c);
    const int threads = machine.threads, cpus = machine.cores * threads;
    rl_want_ints(c, 0, "packages", &machine.packages, 1);
    rl_want_ints(c, 0, "nodes", &machine.nodes, 1);
    rl_want_ints(c, 0, "cores", &machine.cores, 1);
    rl_want_ints(c, 0, "cpus", &cpus, 1);
    int *packages = rl_want(c, 0, "package_of", RL_INT, cpus);
    for (int i = 0; i < cpus; i++) {
        const int cpu = cpu_number(&machine, i / threads, i % threads);
        packages[cpu] = i / threads / (machine.cores / machine.packages);
        if (cpu != 0 && cpu < cpus - 2)
            continue;
        char name[32];
        snprintf(name, sizeof name, CACHE_ROW, cpu);
        int64_t *caches = rl_want(c, 0, name, RL_INT64, cpus);
        for (int j = 0; j < cpus; j++)
            caches[cpu_number(&machine, j / threads, j % threads)] =
                cache_between(&machine, i / threads, j / threads);
    }
}
