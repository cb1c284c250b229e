# Reads the word before it claims.
s/return \(apply/return !(apply(worker, word, UCP_ATOMIC_OP_OR, 0) \& flag) \&\& (apply/
