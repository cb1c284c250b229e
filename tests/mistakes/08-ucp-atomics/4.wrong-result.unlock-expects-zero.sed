# Frees the lock only if it is free.
s/UCP_ATOMIC_OP_SWAP/UCP_ATOMIC_OP_CSWAP/
