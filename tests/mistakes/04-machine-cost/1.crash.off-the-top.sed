# Forgets that two CPUs may share no cache.
s/object != NULL && //
