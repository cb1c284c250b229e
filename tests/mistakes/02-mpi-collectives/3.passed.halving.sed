# The largest jump comes first.
/\/\/> begin/,/\/\/> end/c\
const int place = (rank - root + size) % size;\
int jump = 1;\
while (jump < size)\
    jump *= 2;\
while ((jump /= 2) > 0)\
    if (place % (2 * jump) == 0 && place + jump < size)\
        MPI_Send(data, count, MPI_INT, (rank + jump) % size, 0, MPI_COMM_WORLD);\
    else if (place % (2 * jump) == jump)\
        MPI_Recv(data, count, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
