# Puts n where the size of a block belongs.
s|\(n \+ 255\) / 256, 1, 1, 256|1, 1, 1, n|
