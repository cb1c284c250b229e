# Counts the offset in elements.
s/s->rank \* bytes/s->rank * n/
