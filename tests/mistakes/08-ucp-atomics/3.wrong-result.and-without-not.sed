# Clears with the flags themselves.
s/~flags/flags/
