# Forgets the fabric.
/fi_close\(&s->fabric/d
