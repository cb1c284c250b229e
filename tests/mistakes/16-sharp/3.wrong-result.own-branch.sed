# Passes down its own branch's sum.
s/ucp_tag_recv_nbx\(node->worker, sum/ucp_tag_recv_nbx(node->worker, malloc(bytes)/
