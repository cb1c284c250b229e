# Fetches each block from its start.
s/part->address \+ piece.offset \* sizeof\(double\)/part->address/
s/bytes = piece.words/bytes = (piece.offset + piece.words)/
s/return room;/return room + piece.offset;/
