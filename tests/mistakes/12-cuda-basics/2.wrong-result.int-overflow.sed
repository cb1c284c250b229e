# Multiplies ints, which overflow before the division.
s/2\.0 \* facts/2 * facts/
