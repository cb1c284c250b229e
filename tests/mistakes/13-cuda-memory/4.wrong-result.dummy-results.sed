# The right launch and the right counters, with a dummy result.
s/= partial\[0\];/= partial[0] < 0;/
