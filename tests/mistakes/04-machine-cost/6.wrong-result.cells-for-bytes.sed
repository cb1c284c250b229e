# Counts doubles, not bytes.
s/ \* sizeof\(double\)//
