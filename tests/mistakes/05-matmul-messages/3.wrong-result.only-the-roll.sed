# Mends the roll, and still overwrites its own A.
s/turn \? a : received/turn ? a : a/
