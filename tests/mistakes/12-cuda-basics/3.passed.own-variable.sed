# Hands CHECK a variable called error.
s/CHECK\((cudaGetLastError\(\))\);/const cudaError_t error = \1; CHECK(error);/
