# Frees the lock with a put.
s/exchange\(worker, word, UCP_ATOMIC_OP_SWAP.*/uint64_t zero = 0; wait_for(worker, ucp_put_nbx(word.endpoint, \&zero, 8, word.address, word.key, NO_OPTIONS)); wait_for(worker, ucp_ep_flush_nbx(word.endpoint, NO_OPTIONS));/
