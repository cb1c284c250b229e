# Takes k to be a multiple of the tile.
s/ && start \+ x < k//
s/start \+ y < k && //
