# Copies up with the direction for down.
s/cudaMemcpyHostToDevice/cudaMemcpyDeviceToHost/
