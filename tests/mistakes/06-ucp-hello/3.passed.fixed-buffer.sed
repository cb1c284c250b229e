# Swaps buffers of a fixed size.
/write_all\(socket, &own/d
s/write_all\(socket, own.*/char out[4096] = {0}; memcpy(out, own.bytes, own.length); write_all(socket, out, sizeof out);/
s/read_all\(socket, &theirs.*/theirs.length = 4096;/
