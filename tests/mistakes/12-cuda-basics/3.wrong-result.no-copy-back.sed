# The sum stays on the device.
s/CHECK\(cudaMemcpy\(sum, .*/CHECK(cudaDeviceSynchronize());/
