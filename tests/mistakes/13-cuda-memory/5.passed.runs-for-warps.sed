# Each warp has an unbroken run of 128 inputs.
s/item \* THREADS \+ threadIdx\.x/threadIdx.x \/ WARP * WARP * ITEMS_PER_THREAD + item * WARP + threadIdx.x % WARP/
