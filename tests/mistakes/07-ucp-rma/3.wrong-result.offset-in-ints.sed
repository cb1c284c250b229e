# Adds the index to the address.
s/first \* sizeof\(int\)/first/
