# Adds an offset in doubles to an address in bytes.
s/piece.offset \* sizeof\(double\)/piece.offset/
