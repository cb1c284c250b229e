# Starts at its own block of A.
s/start = problem->row \+ /start = /
