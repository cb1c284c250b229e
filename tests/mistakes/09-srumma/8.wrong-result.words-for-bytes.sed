# Charges t_w for a word.
s/ \* sizeof\(double\)//
