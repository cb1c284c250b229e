# Forgets that the last rank may have no partner.
s/ \|\| partner == size//
