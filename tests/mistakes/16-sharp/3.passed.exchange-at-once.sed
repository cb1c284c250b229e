# Posts the receive before the send, into a buffer of its own.
s/ucp_ep_h uplink.*/& double *all = malloc(bytes); void *early = ucp_tag_recv_nbx(node->worker, all, bytes, node->parent, UINT64_MAX, NO_OPTIONS);/
/void \*answer =/,/wait_for/c\
wait_for(node->worker, early); free(sum); sum = all;
