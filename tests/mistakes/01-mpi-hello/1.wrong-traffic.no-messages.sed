# Prints the greetings without sending any.
/MPI_Send\(/d
s/MPI_Recv\(.*/snprintf(greeting, 32, "hello from rank %d", sender);/
