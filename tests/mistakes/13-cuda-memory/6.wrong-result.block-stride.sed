# Steps by the size of a block, so inputs are counted more than once.
s/i \+= gridDim\.x \* THREADS/i += THREADS/
