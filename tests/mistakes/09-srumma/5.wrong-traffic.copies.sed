# Copies from the pointer into the room.
s/return \(const double \*\)block \+ piece.offset;/return memcpy(room, (const double *)block + piece.offset, piece.words * sizeof *room);/
