# Has the address vector resolve the place.
s/fi_av_insert\(s->av, s->info->dest_addr, 1,/fi_av_insertsvc(s->av, node, service,/
