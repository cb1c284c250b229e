# Returns the start of the block.
s/block \+ piece.offset/block/
