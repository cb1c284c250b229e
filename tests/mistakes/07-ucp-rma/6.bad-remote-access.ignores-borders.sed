# Moves the whole range from its first owner.
s/count < room \? count : room/count + 0 * room/
