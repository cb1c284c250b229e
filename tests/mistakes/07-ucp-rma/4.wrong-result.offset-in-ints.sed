# Takes a node for the size of an int.
s/at \* sizeof node/at * sizeof(int)/
s/at != -1;/at != -1 \&\& sum < 500;/
