# Every rank is its own node.
s/node_of\[rank\], rank, &node/rank, rank, \&node/
