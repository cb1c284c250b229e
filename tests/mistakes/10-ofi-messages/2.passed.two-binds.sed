# Binds the queue once for each direction, and takes the smallest entries.
s/FI_TRANSMIT \| FI_RECV\)\);/FI_TRANSMIT)); MUST(fi_ep_bind(s->ep, \&s->cq->fid, FI_RECV));/
s/FI_CQ_FORMAT_TAGGED/FI_CQ_FORMAT_CONTEXT/
