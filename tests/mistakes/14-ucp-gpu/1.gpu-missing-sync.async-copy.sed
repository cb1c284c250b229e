# Puts from pinned memory while the copy into it is on its way.
s/\(float \*\)malloc\(bytes\);/NULL; cudaMallocHost((void **)\&host, bytes);/
s/free\(host\)/cudaFreeHost(host)/
s/cudaMemcpy\(host/cudaMemcpyAsync(host/
