# Counts with atomic additions.
s/ reduction\(.*//
s/own\[bin_of\(values\[i\]\)\]\+\+;/{ const int bin = bin_of(values[i]); _Pragma("omp atomic") own[bin]++; }/
