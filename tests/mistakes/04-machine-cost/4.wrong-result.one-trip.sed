# Times a single trip with a coarse clock.
s/trips = 1000/trips = 1/
