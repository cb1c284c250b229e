# Inserts its own name for everyone.
s/s->av, all\[rank\]/s->av, own/
