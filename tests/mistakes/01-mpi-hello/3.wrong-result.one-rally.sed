# Plays a single rally.
s/rally < rallies/rally < 1/
