# Uses a lock where the lesson uses fences.
s/MPI_Win_fence\(0, window\);$/MPI_Win_lock_all(0, window);/
s/MPI_Win_fence.*only now.*/MPI_Win_unlock_all(window); MPI_Barrier(MPI_COMM_WORLD);/
