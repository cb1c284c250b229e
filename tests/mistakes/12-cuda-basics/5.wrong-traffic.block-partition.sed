# Right, with an unbroken run for each thread.
s/for \(int i = first; i < n; i \+= stride\)/for (int share = (n + stride - 1) \/ stride, i = first * share; i < n \&\& i < (first + 1) * share; i++)/
