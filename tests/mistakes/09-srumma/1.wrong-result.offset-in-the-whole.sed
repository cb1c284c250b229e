# Counts B's offset from the start of the matrix.
s/\(at - in_b.first\) \* width/at * width/
