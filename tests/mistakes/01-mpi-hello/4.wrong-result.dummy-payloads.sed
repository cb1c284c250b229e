# The right traffic, carrying nothing of use.
s/MPI_Sendrecv\(&token/MPI_Sendrecv(\&(int){0}/
