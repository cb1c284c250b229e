# Polls an event.
s/^    cudaStreamSynchronize\(stream\);/cudaEvent_t done; cudaEventCreate(\&done); cudaEventRecord(done, stream); while (cudaEventQuery(done) != cudaSuccess) {} cudaEventDestroy(done);/
