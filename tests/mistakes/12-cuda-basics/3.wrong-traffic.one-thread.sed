# One GPU thread runs the whole loop.
/const int i = /d
s/if \(i < n\)/for (int i = 0; i < n; i++)/
s/<<<blocks, threads>>>/<<<1, 1>>>/
