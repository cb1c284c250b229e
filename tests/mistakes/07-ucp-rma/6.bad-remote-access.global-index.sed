# Uses the index in the whole as the index in a block.
s/address \+ index/address + first/
