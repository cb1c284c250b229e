# Adds bytes to a length in ints.
s/length \/ sizeof\(int\)/length/
