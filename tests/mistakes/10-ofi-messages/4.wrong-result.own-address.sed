# The client inserts its own name.
s/fi_addr_t server;/& char own[NAME_BYTES]; size_t length = sizeof own; fi_getname(\&s->ep->fid, own, \&length);/
s/s->info->dest_addr/own/
