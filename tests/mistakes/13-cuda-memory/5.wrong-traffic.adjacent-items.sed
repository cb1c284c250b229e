# Right, but a thread's four inputs are side by side.
s/start \+ item \* THREADS \+ threadIdx\.x/start + threadIdx.x * ITEMS_PER_THREAD + item/
