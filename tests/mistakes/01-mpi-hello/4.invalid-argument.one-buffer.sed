# Sends from and receives into the same variable.
s/MPI_Sendrecv\(&token/incoming = token; MPI_Sendrecv(\&incoming/
