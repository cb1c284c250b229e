# Gives the length in ints.
s/count \* sizeof\(int\)/count/
