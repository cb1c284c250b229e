# Learns the sender from the receive itself.
/while \(ucp_tag_probe_nb/,/ucp_worker_progress/c\
int value; ucp_request_param_t p = {.op_attr_mask = UCP_OP_ATTR_FIELD_RECV_INFO, .recv_info.tag_info = &info}; void *r = ucp_tag_recv_nbx(worker, &value, sizeof value, kind, KIND_BITS, &p); while (r && ucp_tag_recv_request_test(r, &info) == UCS_INPROGRESS) ucp_worker_progress(worker); wait_for(worker, r);
s/return receive_from.*/return value;/
