# Gives the count in bytes.
s/&one, 1,/\&one, sizeof one,/
