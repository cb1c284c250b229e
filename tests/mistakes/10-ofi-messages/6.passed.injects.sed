# Injects the readings, so that they have no completions.
s/fi_send\(s->ep, &out\[i\], sizeof\(int\), NULL, to, &sends\[i\]\)/fi_inject(s->ep, \&out[i], sizeof(int), to)/
s/MAX_READINGS \+ count/MAX_READINGS/
s/, \*sends = .*/;/
