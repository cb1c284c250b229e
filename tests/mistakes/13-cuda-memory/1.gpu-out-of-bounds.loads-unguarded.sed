# The last block loads a whole tile.
/if \(start \+ j < n/d
