#include "common.h"

static rl_sharp *sharp;
static rl_sharp_group *group; /* NULL until it is asked for */
static bool is_member;

static rl_sharp_group *streaming_group(void)
{
    rl_sharp_group *made;
    if (rl_sharp_group_create(sharp, (rl_sharp_terms){.mode = RL_SHARP_STREAMING}, &made) != RL_OK)
        rl_rig_fail(rl_sharp_error(sharp), "Every host has to make the same calls.");
    return made;
}

bool join_group(void)
{
    RL_STEP();
    if (group != NULL)
        RL_REFUSE("call-order", "Keep its answer in a variable.", "join_group is called again");
    group = streaming_group();
    is_member = rl_sharp_group_refusal(group) == RL_SHARP_GRANTED && rl_int("has room");
    return is_member;
}

void leave_group(void)
{
    RL_STEP();
    if (!is_member)
        RL_REFUSE("call-order", "Only a host that has joined has a place to give back.",
                  "leave_group is called by a host that is not in the group");
    is_member = false;
}

void network_allreduce(double *data, int count, MPI_Op op)
{
    RL_STEP();
    if (!is_member)
        RL_REFUSE("call-order", "Without a group, the hosts have to do it among themselves.",
                  "network_allreduce is called by a host that is not in the group");
    if (op != MPI_SUM && op != MPI_MIN && op != MPI_MAX)
        RL_REFUSE("invalid-argument", "A switch can do MPI_SUM, MPI_MIN and MPI_MAX.",
                  "the switches cannot do %s", op == MPI_PROD ? "MPI_PROD" : "this operation");
    const rl_reduction reduction = op == MPI_SUM   ? RL_REDUCE_SUM
                                   : op == MPI_MIN ? RL_REDUCE_MIN
                                                   : RL_REDUCE_MAX;
    if (rl_sharp_allreduce(group, data, data, count, RL_ELEMENT_DOUBLE, reduction) != RL_OK)
        rl_rig_fail(rl_sharp_error(sharp), "Every host has to make the same calls.");
}

/* Otherwise the allreduces would only hang, and the judge has more to say. */
static bool can_go_on(bool in_network)
{
    const int choice = !in_network ? 0 : is_member ? 1 : -1;
    int *choices = calloc(rl_boot_size(), sizeof *choices), others = 0;
    rl_boot_exchange(&choice, sizeof choice, choices);
    for (int host = 0; host < rl_boot_size(); host++)
        others += choices[host] != choice;
    free(choices);
    return others == 0 && choice >= 0;
}

static void play_case(void)
{
    rl_sharp_group *rival = rl_int("is locked") ? streaming_group() : NULL;
    const bool in_network = choose_network();
    *rl_ints("choice") = in_network;
    *rl_ints("is member") = is_member;
    const int count = (int)rl_count("sum");
    if (can_go_on(in_network)) {
        allreduce(in_network, rl_doubles("sum"), count, MPI_SUM);
        allreduce(in_network, rl_doubles("product"), count, MPI_PROD);
        allreduce(in_network, rl_doubles("min"), count, MPI_MIN);
        allreduce(in_network, rl_doubles("max"), count, MPI_MAX);
    }
    rl_sharp_group_destroy(group);
    rl_sharp_group_destroy(rival);
    group = NULL;
    is_member = false;
}

int main(void)
{
    const struct network network = open_network();
    sharp = network.sharp;
    while (rl_next_case())
        play_case();
    close_network(network);
    return 0;
}
