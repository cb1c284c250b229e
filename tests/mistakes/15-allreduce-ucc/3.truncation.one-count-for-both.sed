# Supposes that the block which arrives is as long as the one that leaves.
s/incoming, in.count,/incoming, out.count,/
