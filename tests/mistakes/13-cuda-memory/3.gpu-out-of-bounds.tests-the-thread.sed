# Tests the thread against the limit, not the element.
s/if \(left < THREADS\)/if (t < THREADS \/ 2)/
