# The client claims the place too, which is taken.
s/service, 0, hints/service, FI_SOURCE, hints/
