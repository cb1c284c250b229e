# Right, but thread 0 adds everything up alone.
/for \(int stride/,/^    \}/c\
if (t == 0) for (int j = 1; j < THREADS; j++) partial[0] += partial[j];
