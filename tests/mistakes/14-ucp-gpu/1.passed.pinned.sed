# Stages through pinned memory.
s/\(float \*\)malloc\(bytes\);/NULL; cudaMallocHost((void **)\&host, bytes);/
s/free\(host\)/cudaFreeHost(host)/
