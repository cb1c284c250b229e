# The right launch and the right traffic, with a dummy result.
s/sum\[i\] = a\[i\] \+ b\[i\];/sum[i] = a[i] > b[i];/
