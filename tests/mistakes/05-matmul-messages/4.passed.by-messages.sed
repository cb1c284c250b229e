# Has the root of A's panel send it to each rank of the row.
s/^ *MPI_Bcast\(a_panel.*/for (int to = 0; to < grid->columns; to++) {\n if (to != a_root \&\& grid->column == a_root) MPI_Send(a_panel, height * depth, MPI_DOUBLE, to, 0, grid->my_row);\n if (to != a_root \&\& grid->column == to) MPI_Recv(a_panel, height * depth, MPI_DOUBLE, a_root, 0, grid->my_row, MPI_STATUS_IGNORE);\n }/
