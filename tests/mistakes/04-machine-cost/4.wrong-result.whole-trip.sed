# Takes a round trip for one message.
s| / trips / 2| / trips|
