# Passes each whole vector round a ring, in size - 1 steps.
s/for \(int bit = 1.*/for (int i = 0; i < count; i++) incoming[i] = data[i]; for (int step = 1; step < size; step++) {/
s/partner = rank \^ bit/right = (rank + 1) % size, left = (rank + size - 1) % size/
s/MPI_Sendrecv\(.*/MPI_Sendrecv_replace(incoming, count, MPI_DOUBLE, right, 0, left, 0,/
