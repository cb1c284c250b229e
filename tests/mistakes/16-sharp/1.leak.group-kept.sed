# Never gives the slots back.
/rl_sharp_group_destroy/d
