# Needlessly agrees on the weights as well.
s/compute_gradient.*/rl_sharp_allreduce(group, weights, weights, count, RL_ELEMENT_DOUBLE, RL_REDUCE_MAX); &/
