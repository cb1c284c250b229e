# Compares with me, and stores 0.
s/CSWAP, 0, me/CSWAP, me, 0/
