# Takes ranks for addresses, and inserts nothing.
s/if \(fi_av_insert.*/s->peers[rank] = rank;/
/abort/d
