# Right and without conflicts, by going back to the scattered threads.
s/if \(t < half\)/if (t % (THREADS \/ half) == 0)/
s/partial\[t \+ half\]/partial[t + THREADS \/ half \/ 2]/
