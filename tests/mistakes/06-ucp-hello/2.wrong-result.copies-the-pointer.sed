# Copies the pointer, not what it leads to.
s/memcpy.*/memcpy(copy.bytes, \&address, sizeof address);/
