/*
 * Stage 16.1: average gradients. Every host starts with the same `count` weights. Take `steps`
 * steps of training. In each, every host computes a gradient, and moves its weights against the
 * average of all the hosts' gradients.
 *
 * The rule: in each step a host sends its gradient once, to its switch, and nothing else.
 */
#include "lab.h"

void train(rl_sharp *sharp, int hosts, double *weights, int count, int steps)
{
    //> begin
    rl_sharp_group *group;
    rl_sharp_group_create(sharp, (rl_sharp_terms){.mode = RL_SHARP_STREAMING}, &group);
    double *gradient = malloc(count * sizeof *gradient);
    for (int step = 0; step < steps; step++) {
        compute_gradient(weights, gradient, count);
        /* A switch can add but not divide, so the hosts turn the sum into an average. */
        rl_sharp_allreduce(group, gradient, gradient, count, RL_ELEMENT_DOUBLE, RL_REDUCE_SUM);
        for (int i = 0; i < count; i++)
            weights[i] -= LEARNING_RATE * gradient[i] / hosts;
    }
    free(gradient);
    rl_sharp_group_destroy(group);
    //| /* Your code goes here. */
    //> end
}
