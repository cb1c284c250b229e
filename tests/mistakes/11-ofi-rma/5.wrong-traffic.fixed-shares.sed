# Deals the jobs out cyclically.
s/job = draw\(s, board\); job < jobs; job = draw\(s, board\)/job = s->rank; job < jobs; job += s->size/
