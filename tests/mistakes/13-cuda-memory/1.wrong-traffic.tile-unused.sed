# Fills the tile, then adds up from global memory.
s/sum \+= tile\[t \+ j\]/sum += in[start + t + j]/
