# Reuses a put's buffer before the fence.
s/MPI_Win window = expose/int value; &/
s/MPI_Put\(&values\[i\]/value = values[i], MPI_Put(\&value/
