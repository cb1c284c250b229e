# Adds the index to the address.
s/votes\[i\] \* sizeof\(uint64_t\)/votes[i]/
