# Gives an atomic its length in bytes.
s/&sum, 1,/\&sum, sizeof sum,/
