# Orders with a fence, frees with and, and leaves progress to wait_for.
s/wait_for\(worker, ucp_ep_flush_nbx.*/ucp_worker_fence(worker);/
s/UCP_ATOMIC_OP_SWAP/UCP_ATOMIC_OP_AND/
s/^        ucp_worker_progress\(worker\)/continue/
