/*
 * One sum of 800,000 bytes, twice: by a ring of MPI messages, and through the software switches,
 * which speak UCP. So the traffic of each has a table of its own:
 *
 *     ranklab run -n 4 --radix 2 lib/programs/sharp-and-ring.c
 */
#include <ranklab/sharp.h>
#include <stdio.h>

enum {
    COUNT = 100000
};

static double own[COUNT], by_ring[COUNT], by_switches[COUNT];

static rl_status sum_in_network(rl_sharp *sharp)
{
    rl_sharp_group *group;
    const rl_sharp_terms wish = {.mode = RL_SHARP_STREAMING, .slots = 4};
    rl_status status = rl_sharp_group_create(sharp, wish, &group);
    if (status != RL_OK)
        return status;
    if (rl_sharp_group_refusal(group) != RL_SHARP_GRANTED)
        printf("the hosts take over: %s\n", rl_sharp_refusal_text(rl_sharp_group_refusal(group)));
    status = rl_sharp_allreduce(group, own, by_switches, COUNT, RL_ELEMENT_DOUBLE, RL_REDUCE_SUM);
    const rl_status returned = rl_sharp_group_destroy(group);
    return status != RL_OK ? status : returned;
}

int main(void)
{
    rl_comm *comm;
    rl_coll *coll;
    if (rl_comm_open(&rl_backend_mpi, &comm) != RL_OK || rl_coll_open(comm, 1, &coll) != RL_OK)
        return 1;
    for (int i = 0; i < COUNT; i++)
        own[i] = i + rl_comm_rank(comm);
    if (rl_coll_allreduce(coll, own, by_ring, COUNT, RL_ELEMENT_DOUBLE, RL_REDUCE_SUM,
                          RL_ALGORITHM_RING) != RL_OK)
        return 1;

    rl_sharp *sharp;
    const bool worked = rl_sharp_open(coll, &sharp) == RL_OK && sum_in_network(sharp) == RL_OK;
    int differences = 0;
    for (int i = 0; i < COUNT; i++)
        differences += by_ring[i] != by_switches[i];
    if (!worked)
        fprintf(stderr, "%s\n", rl_sharp_error(sharp));
    else if (rl_comm_rank(comm) == 0)
        printf("the two sums differ in %d of %d elements\n", differences, COUNT);
    rl_sharp_close(sharp);
    rl_coll_close(coll);
    rl_comm_close(comm);
    return !worked || differences > 0;
}
