# Forgets the face of C.
s/ \+ \(cut.k > 1 \? height \* width : 0\)//
