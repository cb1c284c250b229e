# Rank 0 reports its own peak.
s/^ +MPI_Reduce.*/if (peak != NULL) *peak = own_peak;/
