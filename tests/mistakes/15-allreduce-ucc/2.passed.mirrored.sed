# Pairs the first extra with the last host.
s/rank - hosts|rank \+ hosts/2 * hosts - 1 - rank/
