# Each worker asks for its first row, with an empty message.
/worker = 1; worker < size/,+1c\
busy = size - 1;
s/memcpy\(&picture/if (status.MPI_TAG != 9999) &/
s/for \(;;\)/MPI_Send(NULL, 0, MPI_INT, 0, 9999, MPI_COMM_WORLD); &/
