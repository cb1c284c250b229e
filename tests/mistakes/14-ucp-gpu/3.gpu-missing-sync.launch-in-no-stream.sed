# Launches the second kernel in the default stream.
/^void get_then_square/,$s/, 0, stream>>>/>>>/
