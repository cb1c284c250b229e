# Receives from each child in turn.
s/const int place = .*/const int place = i; wait_for(node->worker, ucp_tag_recv_nbx(node->worker, part, count * sizeof *part, node->first_child + i, UINT64_MAX, NO_OPTIONS));/
