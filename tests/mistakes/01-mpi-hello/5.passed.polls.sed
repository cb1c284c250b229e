# Tests in a loop instead of waiting.
s/MPI_Waitall\(4, requests,/for (int done = 0; !done;) MPI_Testall(4, requests, \&done,/
