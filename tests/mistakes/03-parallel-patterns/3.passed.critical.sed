# Lets one thread at a time at the results.
s/ reduction.*//
s/^ *total \+= steps;/_Pragma("omp critical") { &/
s/^ *longest = steps;/& }/
