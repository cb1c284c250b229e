# Mends the two results, and leaves steps shared.
s/int longest = 0;/int longest = 0, steps;/
s/const int steps =/steps =/
