# Writes each round to a second array, and copies it back.
s/__shared__ int totals\[THREADS\]/&, next[THREADS]/
s/const int from_left = (.*);/next[t] = totals[t] + (\1);/
s/totals\[t\] \+= from_left/totals[t] = next[t]/
