# Reads a get's buffer before the fence.
s/MPI_Win window = expose/int value = 0; &/
s/MPI_Get\(&values\[i\](.*);/MPI_Get(\&value\1, values[i] = value;/
