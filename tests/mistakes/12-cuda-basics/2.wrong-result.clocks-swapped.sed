# Asks for the SMs' clock where the memory's is wanted.
s/cudaDevAttrMemoryClockRate/cudaDevAttrClockRate/
