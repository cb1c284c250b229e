# Asks for a new group in each step, and is refused.
s/compute_gradient.*/& rl_sharp_group_create(sharp, (rl_sharp_terms){.mode = RL_SHARP_STREAMING}, \&group);/
