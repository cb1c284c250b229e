# Right, with a cheaper test that picks the same scattered threads.
s/left = 2 \* stride \* t/left = t/
s/if \(left < THREADS\)/if ((t \& (2 * stride - 1)) == 0)/
