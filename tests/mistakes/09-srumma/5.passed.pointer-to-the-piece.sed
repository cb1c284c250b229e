# Asks for a pointer to the piece itself.
s/part->address, &block/part->address + piece.offset * sizeof(double), \&block/
s/block \+ piece.offset;/block;/
