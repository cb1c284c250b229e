#include <ranklab/judge.h>

#include "machines.h"

void rl_judge_prepare(rl_case *c)
{
    const struct machine machine = give_machine(c);
    const int ranks = 2 * machine.cores + 1, each = machine.cores / machine.nodes;
    int *packed = rl_want(c, 0, "packed_cpu", RL_INT, ranks);
    int *spread = rl_want(c, 0, "spread_cpu", RL_INT, ranks);
    int *nodes = rl_want(c, 0, "local_node", RL_INT, machine.cores * machine.threads);
    for (int rank = 0; rank < ranks; rank++) {
        const int slot = rank % machine.cores;
        packed[rank] = cpu_number(&machine, slot, 0);
        spread[rank] = cpu_number(&machine, slot % machine.nodes * each + slot / machine.nodes, 0);
    }
    for (int core = 0; core < machine.cores; core++)
        for (int thread = 0; thread < machine.threads; thread++)
            nodes[cpu_number(&machine, core, thread)] =
                node_of(&machine, core) * (machine.has_gaps ? 2 : 1);
}
