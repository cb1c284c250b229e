# Combines the maxima by adding.
s/max : longest/+ : longest/
