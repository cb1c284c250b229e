# Shuffles by exclusive or.
s/__shfl_down_sync/__shfl_xor_sync/
