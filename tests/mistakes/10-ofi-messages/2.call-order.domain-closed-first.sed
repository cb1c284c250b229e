# Closes from the outside in, and does not look at the results.
/fi_close\(&s->domain/d
s/MUST\((fi_close.*)\);/\1;/
s/fi_close\(&s->ep->fid\);/fi_close(\&s->domain->fid); &/
