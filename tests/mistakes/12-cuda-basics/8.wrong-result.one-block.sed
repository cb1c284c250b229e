# Launches a single block, whatever n is.
s|\(n \+ 255\) / 256|1|
