# Takes the put's completion for its arrival.
/ucp_ep_flush_nbx/d
