# Supposes that a node is four consecutive ranks.
s/node_of\[rank\], rank, &node/rank \/ 4, rank, \&node/
