# Counts the rank's own blocks as fetched.
s/\(q - 1\) \+ \(p - 1\)/p + q/
