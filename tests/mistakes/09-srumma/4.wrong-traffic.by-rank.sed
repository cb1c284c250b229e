# Starts at its rank.
s/start = .*/start = problem->rank;/
