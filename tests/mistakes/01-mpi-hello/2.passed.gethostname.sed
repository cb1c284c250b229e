# Asks the system for the name.
s/^#include <stdio.h>/&\n#include <unistd.h>/
s/MPI_Get_processor_name.*/length = gethostname(host, sizeof host); (void)length;/
