# Does not tell MPI of the threads.
s/MPI_Init_thread\(.*/MPI_Init(NULL, NULL); provided = MPI_THREAD_FUNNELED;/
