# Starts the next fetch in the slot that it is about to multiply from.
s/&slots\[i % 2\], \*spare = .*/\&slots[0], *spare = ready;/
