# The right values, picked from whole tables.
s/MPI_Get.*/MPI_Get(whole[i], n, MPI_INT, places[i] \/ n, 0, n, MPI_INT, window);/
s/MPI_Win window = expose/int whole[count + 1][n]; &/
s/.*only now does.*/& for (int i = 0; i < count; i++) values[i] = whole[i][places[i] % n];/
