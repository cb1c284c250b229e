# Mends the broadcast, and still rolls B down.
s/above, 0, below, 0/below, 0, above, 0/
