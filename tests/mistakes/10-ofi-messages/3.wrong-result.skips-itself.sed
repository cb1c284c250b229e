# Leaves its own rank out.
s/if \(fi_av_insert/if (rank != s->rank \&\& fi_av_insert/
