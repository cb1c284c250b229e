# Locks the write of the maximum, but not the test before it.
s/ reduction\(max : longest\)//
s/^ *longest = steps;/_Pragma("omp critical") &/
