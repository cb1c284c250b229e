# Drops the tree's last, partial round.
s/ceil\(/floor(/
