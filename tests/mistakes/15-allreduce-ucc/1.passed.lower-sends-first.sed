# The partners take turns, and the highest bit comes first.
s/int bit = 1; bit < size; bit \*= 2/int bit = size \/ 2; bit > 0; bit \/= 2/
s/MPI_Sendrecv\((.*partner, 0), incoming/if (rank < partner) MPI_Send(\1, MPI_COMM_WORLD); MPI_Recv(incoming/
s/add_into/if (rank > partner) MPI_Send(data, count, MPI_DOUBLE, partner, 0, MPI_COMM_WORLD); &/
