# Moves the ball by broadcast.
/\/\/> begin/,/\/\/> end/c\
for (int turn = 0; turn < 2 * rallies; turn++) {\
    if (rank == turn % 2)\
        hit(ball, count);\
    MPI_Bcast(ball, count, MPI_INT, turn % 2, MPI_COMM_WORLD);\
}
