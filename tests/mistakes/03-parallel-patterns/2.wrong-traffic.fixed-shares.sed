# Gives every worker its share beforehand.
/^void manage/,$c\
void manage(int rows, int width, int *picture) {\
    int size; MPI_Comm_size(MPI_COMM_WORLD, &size);\
    MPI_Bcast(&rows, 1, MPI_INT, 0, MPI_COMM_WORLD);\
    for (int row = 0; row < rows; row++)\
        MPI_Recv(picture + row * width, width, MPI_INT, MPI_ANY_SOURCE, row, MPI_COMM_WORLD, MPI_STATUS_IGNORE);\
}\
void work(int width) {\
    int rank, size, rows, pixels[width];\
    MPI_Comm_rank(MPI_COMM_WORLD, &rank); MPI_Comm_size(MPI_COMM_WORLD, &size);\
    MPI_Bcast(&rows, 1, MPI_INT, 0, MPI_COMM_WORLD);\
    for (int row = rank - 1; row < rows; row += size - 1) {\
        render_row(row, pixels);\
        MPI_Send(pixels, width, MPI_INT, 0, row, MPI_COMM_WORLD);\
    }\
}
