# Forgets the remainder.
s/share_of\(n, size, rank\);/n \/ size;/
