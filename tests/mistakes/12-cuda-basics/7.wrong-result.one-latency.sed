# Pays the latency of only one copy.
s/2 \* link\.latency/link.latency/
