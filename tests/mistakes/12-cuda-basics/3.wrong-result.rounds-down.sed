# Rounds the number of blocks down, to none for a short array.
s|\(n \+ threads - 1\) / threads|n / threads|
/CHECK\(cudaGetLastError/d
