# Each host trains alone.
/rl_sharp_allreduce/d
