# Takes the width of the bus to be in bytes.
s| / 8 /| /|
