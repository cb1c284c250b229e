# Sets by adding.
s/UCP_ATOMIC_OP_OR, flags/UCP_ATOMIC_OP_ADD, flags/
