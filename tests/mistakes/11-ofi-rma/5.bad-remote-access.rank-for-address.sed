# Names the target by its rank.
s/s->peers\[0\]/0/
