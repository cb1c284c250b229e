# Reads the whole range from its first owner.
s/const int length = .*/const int length = count - done;/
