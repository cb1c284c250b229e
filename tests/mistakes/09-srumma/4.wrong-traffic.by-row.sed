# Starts at its own block of B.
s/ \+ problem->column;/;/
