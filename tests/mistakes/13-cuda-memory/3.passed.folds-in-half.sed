# The next stage's tree.
s/left = 2 \* stride \* t/half = THREADS \/ 2 \/ stride/
s/if \(left < THREADS\)/if (t < half)/
s/partial\[left\] \+= .*/partial[t] += partial[t + half];/
