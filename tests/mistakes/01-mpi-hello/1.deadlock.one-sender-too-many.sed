# Rank 0 also waits for a greeting from itself.
s/int sender = 1/int sender = 0/
