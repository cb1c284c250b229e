# Right and without divergence, but the partial sums drift apart.
s/partial\[t\] \+= partial\[t \+ half\]/partial[t * (THREADS \/ half)] += partial[t * (THREADS \/ half) + THREADS \/ half \/ 2]/
