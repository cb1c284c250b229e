# Moves one element at a time.
s/count < room \? count : room/1 + 0 * room/
