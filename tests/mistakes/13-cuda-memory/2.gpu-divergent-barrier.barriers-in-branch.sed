# Both barriers are there, inside the branch.
s/const int from_left = .*/if (t >= reach) { const int from_left = totals[t - reach];/
s/(__syncthreads\(\);) .. everyone has written.*/\1 }/
