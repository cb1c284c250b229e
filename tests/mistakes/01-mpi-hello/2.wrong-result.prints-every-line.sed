# Each rank prints the lines of all.
s/printf/for (rank = 0; rank < size; rank++) &/
