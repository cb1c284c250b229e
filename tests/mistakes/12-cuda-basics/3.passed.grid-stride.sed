# A fixed grid whose threads loop.
s/const int i = (.*);/const int first = \1;/
s/if \(i < n\)/for (int i = first; i < n; i += gridDim.x * blockDim.x)/
s/const int blocks = .*/const int blocks = 8;/
