# Prints the size before the rank.
s/rank, size, host\)/size, rank, host)/
