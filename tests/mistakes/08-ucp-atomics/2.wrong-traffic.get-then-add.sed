# Reads the counter with a get.
s/if \(task >=/uint64_t seen; wait_for(worker, ucp_get_nbx(counter.endpoint, \&seen, 8, counter.address, counter.key, NO_OPTIONS)); &/
