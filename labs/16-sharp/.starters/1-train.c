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
    /* Your code goes here. */
}
