# Forgets that ranks may outnumber cores.
s/rank % cores/rank + 0 * cores/
